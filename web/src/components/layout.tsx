import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";
import type { Stage } from "../api/types";
import { stageColors } from "../figures/colors";
import { count, counted } from "../format";
import { Message } from "./Message";

interface HeadingProps {
  title: string;
  /** The pages above this one. */
  trail?: { text: string; href: string }[];
  /** Ends the trail, where the title does not tell this page from others. */
  here?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function PageHeading({ title, trail = [], here, actions, children }: HeadingProps) {
  useEffect(() => {
    document.title = `${title} · oncostage`;
  }, [title]);
  return (
    <div class="page-heading">
      <nav aria-label="Pages above this one" class="trail">
        {[{ text: "Start", href: "#/" }, ...trail].map(({ text, href }) => (
          <a key={href} href={href}>
            {text}
          </a>
        ))}
        {here}
      </nav>
      <div class="spread">
        <h1>{title}</h1>
        <div class="row">{actions}</div>
      </div>
      {children}
    </div>
  );
}

interface TabsProps {
  tabs: { name: string; title: string }[];
  current: string;
  href: (name: string) => string;
  label: string;
}

export function Tabs({ tabs, current, href, label }: TabsProps) {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ name, title }) => (
        <a key={name} href={href(name)} aria-current={name === current ? "page" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}

interface CardProps {
  title?: string;
  help?: ComponentChildren;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Card({ title, help, actions, children }: CardProps) {
  return (
    <section class="card stack">
      {title && (
        <div>
          <div class="spread">
            <h2>{title}</h2>
            {actions}
          </div>
          {help && <p class="help">{help}</p>}
        </div>
      )}
      {children}
    </section>
  );
}

/** The stages in order, in the colours that they have in figures. */
export function StageList({ stages }: { stages: Stage[] }) {
  const colors = stageColors(stages.length);
  return stages.length ? (
    <ol class="stages" aria-label="Stages, with their numbers of samples">
      {stages.map((stage, index) => (
        <li key={stage.name}>
          <svg width="10" height="10" aria-hidden="true">
            <circle cx="5" cy="5" r="5" fill={colors[index]} />
          </svg>
          <strong>{stage.name}</strong> <span class="muted">n = {count(stage.count)}</span>
        </li>
      ))}
    </ol>
  ) : null;
}

export function Notes({ notes, open = false }: { notes: string[]; open?: boolean }) {
  return notes.length ? (
    <details class="notes" open={open}>
      <summary>{counted(notes.length, "note")}</summary>
      <ul>
        {notes.map((note) => (
          <li key={note}>
            <Message text={note} />
          </li>
        ))}
      </ul>
    </details>
  ) : null;
}

/** Named values, each with its explanation. */
export function Facts({ facts }: { facts: { name: string; value: string; help: string }[] }) {
  return (
    <dl class="facts">
      {facts.map(({ name, value, help }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
          <dd class="muted">{help}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Lets a wide table scroll sideways, also by keyboard. */
export function Scrolling({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="scrolling" role="group" aria-label={label} tabIndex={0}>
      {children}
    </div>
  );
}
