/** A text of the server's, in which backquotes mark the names of parameters. */
export function Message({ text }: { text: string }) {
  return (
    <>{text.split(/`(\w+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
  );
}
