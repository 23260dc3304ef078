import { ArrowRight, Mail, MailOpen, Reply } from "lucide-react";
import { Files } from "../chat/Files";
import { api, Link, url, useAccount, useWords } from "../core";
import { Ago, Avatar, Badge, Folded, IconButton, useAction, type Tone } from "../ui";
import type { Kind, Message } from "./types";
import { nameIn, words } from "./words";

const tones: Partial<Record<Kind, Tone>> = {
  request: "accent",
  delivery: "accent",
  accept: "success",
  reject: "danger",
  conflict: "warning",
  ruling: "warning",
};

export const markMessages = (messages: Message[], read: boolean) =>
  api.post("/api/messages/mark", { msg_ids: messages.map((message) => message.msg_id), read });

/** Without `onReply` it stands among those of other projects, and names its own. */
export function MessageView({
  message,
  onReply,
}: {
  message: Message;
  onReply?: (message: Message) => void;
}) {
  const w = useWords(words);
  const canAct = useAccount().kind !== "viewer";
  const toggle = useAction(() => markMessages([message], !message.read));
  return (
    <article className="mail" data-unread={!message.read} aria-label={message.msg_id}>
      <Avatar name={nameIn(w, message.from)} size={28} />
      <div className="stack grow">
        <header className="row wrap">
          <b>{nameIn(w, message.from)}</b>
          <ArrowRight className="faint" aria-label={w.to} />
          <span className="muted">{nameIn(w, message.to)}</span>
          <Badge tone={tones[message.kind]}>{w.kinds[message.kind]}</Badge>
          {!message.read && <span className="mail-unread small">{w.unread}</span>}
          {message.read && message.open && <span className="small faint">{w.open}</span>}
          {message.spoken_for && <span className="small faint">{w.byPerson}</span>}
          {!onReply && (
            <Link className="small" to={url`/messages/${message.task}`}>
              {message.task}
            </Link>
          )}
          <Ago time={message.time} />
        </header>
        <Folded text={message.content} />
        <Files task={message.task} paths={message.files} />
      </div>
      {canAct && (
        <div className="mail-actions">
          {onReply && <IconButton icon={Reply} label={w.reply} onClick={() => onReply(message)} />}
          <IconButton
            icon={message.read ? Mail : MailOpen}
            label={message.read ? w.markUnread : w.markRead}
            onClick={() => toggle.run()}
          />
        </div>
      )}
    </article>
  );
}
