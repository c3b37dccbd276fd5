import type { Method } from "../api/types";

interface Props {
  methods: Method[];
  href: (method: Method) => string;
}

export function MethodChoices({ methods, href }: Props) {
  return (
    <div class="choices">
      {methods.map((method) => (
        <a key={method.name} href={href(method)}>
          <strong>{method.title}</strong>
          <span class="help">{method.help}</span>
        </a>
      ))}
    </div>
  );
}
