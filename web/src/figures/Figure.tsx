import { type ComponentChildren, createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Downloads } from "../components/buttons";
import { fileName, saveFile } from "../files";
import type { Drawing } from "./drawing";
import { type Grid, pngFile, svgFile, tsvFile } from "./export";

/** What the names of downloaded files start with. */
export const FilePrefix = createContext("");

export interface FigureProps {
  title: string;
  /** How to read it. */
  caption: ComponentChildren;
  /** Draws it for the width that there is. It is called anew for each file. */
  draw: (width: number) => Drawing;
  data: () => Grid | Promise<Grid>;
  /** Shown between the title and the figure. */
  controls?: ComponentChildren;
  /** An interactive stand-in for the drawing, which then serves for files and reports only. */
  children?: ComponentChildren;
}

/** The width of a figure in a report, which is drawn outside the page. */
const REPORT_WIDTH = 900;

/** A figure with its caption, tooltips and downloads. */
export function Figure({ title, caption, draw, data, controls, children }: FigureProps) {
  const frame = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLDivElement>(null);
  const name = fileName(useContext(FilePrefix), title);
  const [, setWidth] = useState(0);
  const width = () => frame.current?.clientWidth || REPORT_WIDTH;

  useLayoutEffect(() => {
    let last = width();
    const observer = new ResizeObserver(() => width() !== last && setWidth((last = width())));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (children && frame.current?.isConnected) return;
    const figure = draw(width());
    figure.setAttribute("role", "img");
    figure.setAttribute("aria-label", title);
    // The browser's own tooltips come too late for exploring a plot.
    for (const tip of figure.querySelectorAll("title")) {
      tip.parentElement?.setAttribute("data-tip", tip.textContent);
      tip.remove();
    }
    canvas.current?.replaceChildren(figure);
  });

  const files = {
    SVG: () => saveFile(`${name}.svg`, svgFile(draw(width()))),
    PNG: async () => saveFile(`${name}.png`, await pngFile(draw(width()))),
    TSV: async () => saveFile(`${name}.tsv`, tsvFile(await data())),
  };
  return (
    <figure class="card stack">
      <div class="spread">
        <h2>{title}</h2>
        <Downloads label={`Download ${title}`} files={files} />
      </div>
      {controls}
      <div ref={frame}>
        {children && <div class="screen-only">{children}</div>}
        <div ref={canvas} class="drawing" />
      </div>
      <figcaption class="help">{caption}</figcaption>
    </figure>
  );
}
