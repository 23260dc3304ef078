// Markdown from people and models. Its tokens become React elements one by one, so none of it is ever parsed as
// HTML, and no picture is fetched unless the caller gives it an address.
import markdownIt, { type Token } from "markdown-it";
import { Children, createElement, useMemo, type ReactNode } from "react";
import { language, Link } from "../core";
import { CopyButton } from "./CopyButton";
import { commonWords } from "./words";

export interface MarkdownOptions {
  /** Where the panel has the picture that a relative path names. */
  image?: (path: string) => string | undefined;
  /** The panel's own address for a relative link. */
  link?: (path: string) => string | undefined;
  /** Draws each run of plain text, for instance with its citations as buttons. */
  decorate?: (text: string) => ReactNode;
}

const parser = markdownIt({ html: false, breaks: true });
const isRelative = (address: string) => !/^([a-z][\w+.-]*:|[/\\#])/i.test(address);
const attribute = (token: Token, name: string) => String(token.attrGet(name) ?? "");

/** Each gets a key by its place. There can be too many to pass as arguments. */
const listed = (nodes: ReactNode[]) => Children.toArray(nodes);

function link(token: Token, children: ReactNode, options: MarkdownOptions) {
  const address = attribute(token, "href");
  const inner = isRelative(address) && options.link?.(parser.normalizeLinkText(address));
  if (inner) return <Link to={inner}>{children}</Link>;
  if (!/^(https?|mailto):/i.test(address)) return children;
  return (
    <a href={address} title={address} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

function image(token: Token, options: MarkdownOptions) {
  const path = attribute(token, "src");
  const source = isRelative(path) && options.image?.(parser.normalizeLinkText(path));
  if (source) return <img src={source} alt={token.content} />;
  return (
    <span className="faint" title={path}>
      [{token.content || commonWords[language.get()].image}]
    </span>
  );
}

function leaf(token: Token, options: MarkdownOptions): ReactNode {
  switch (token.type) {
    case "inline":
      return build(token.children ?? [], options);
    case "code_inline":
      return <code>{options.decorate?.(token.content) ?? token.content}</code>;
    case "fence":
    case "code_block":
      return (
        <div className="listing">
          <pre className="code">{token.content}</pre>
          <CopyButton text={token.content} />
        </div>
      );
    case "softbreak":
    case "hardbreak":
    case "hr":
      return createElement(token.tag);
    case "image":
      return image(token, options);
    default:
      return options.decorate?.(token.content) ?? token.content;
  }
}

function container(token: Token, children: ReactNode, options: MarkdownOptions): ReactNode {
  if (token.tag === "a") return link(token, children, options);
  if (token.hidden) return children;
  const className = attribute(token, "style").endsWith("right") ? "number" : undefined;
  const element = createElement(token.tag, { className, start: token.attrGet("start") }, children);
  return token.tag === "table" ? <div className="table">{element}</div> : element;
}

function build(tokens: Token[], options: MarkdownOptions): ReactNode[] {
  const open: { token: Token; siblings: ReactNode[] }[] = [];
  let nodes: ReactNode[] = [];
  for (const token of tokens) {
    const closed = token.nesting < 0 ? open.pop() : undefined;
    if (closed) {
      closed.siblings.push(container(closed.token, listed(nodes), options));
      nodes = closed.siblings;
    } else if (token.nesting > 0) {
      open.push({ token, siblings: nodes });
      nodes = [];
    } else nodes.push(leaf(token, options));
  }
  return listed(nodes);
}

export function Markdown({ text, ...options }: { text: string } & MarkdownOptions) {
  const tokens = useMemo(() => parser.parse(text, {}), [text]);
  return <div className="markdown">{build(tokens, options)}</div>;
}
