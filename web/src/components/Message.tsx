import { label } from "../format";

/** A last sentence that tells a program which request to send. */
const ADVICE_FOR_PROGRAMS = / (GET|DELETE) \/v1\/.*$/;

/** A text of the server's. The API's names, which it puts in backquotes, read as the page's labels. */
export function Message({ text }: { text: string }) {
  const parts = text.replace(ADVICE_FOR_PROGRAMS, "").split(/`([a-z_]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <i>{label(part)}</i> : part))}</>;
}
