import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { token, type TokenQuestion } from "../api/token";

/** Appears when the server asks for its token. The refused requests wait, then go again. */
export function TokenPrompt() {
  const [question, setQuestion] = useState<TokenQuestion>();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => token.onQuestion(setQuestion), []);
  useLayoutEffect(() => dialog.current?.showModal(), [question]);
  if (!question) return null;
  return (
    <dialog ref={dialog} aria-labelledby="token-title" onClose={() => dialog.current?.showModal()}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          question.answer((new FormData(event.currentTarget).get("token") as string).trim());
          setQuestion(undefined);
        }}
      >
        <h2 id="token-title">This server needs its access token</h2>
        <p>Whoever runs the server has it. This browser will remember it.</p>
        <label class="control">
          <span>Token</span>
          <input name="token" type="password" pattern="[ -~]+" required />
        </label>
        {question.wasRefused && (
          <p class="problem" role="alert">
            The server did not accept that token.
          </p>
        )}
        <button class="primary">Continue</button>
      </form>
    </dialog>
  );
}
