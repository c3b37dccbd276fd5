// The access token, kept by the browser so that it is asked for once.

const KEY = `oncostage token ${location.pathname}`;

export interface TokenQuestion {
  wasRefused: boolean;
  answer: (token: string) => void;
}

let ask: (question: TokenQuestion) => void = () => {};
let pending: Promise<void> | undefined;

export const token = {
  current: () => localStorage.getItem(KEY),

  forget: () => localStorage.removeItem(KEY),

  onQuestion(listener: typeof ask) {
    ask = listener;
  },

  /** Resolves once there is a token other than `refused`. All requests share one question. */
  async replace(refused: string | null): Promise<void> {
    if (token.current() !== refused) return;
    pending ??= new Promise<string>((answer) => ask({ wasRefused: refused !== null, answer })).then(
      (given) => {
        localStorage.setItem(KEY, given);
        pending = undefined;
      },
    );
    return pending;
  },
};
