import { MessageCircle } from "lucide-react";
import { navigate, useData, useShortcut, useWords, type Page } from "../core";
import { Frame, ListButton, Loaded, Split, useRoles } from "../ui";
import { NewChat } from "./NewChat";
import { ThreadList } from "./ThreadList";
import { ThreadView } from "./ThreadView";
import type { ChatRole } from "./types";
import { words } from "./words";
import "./chat.css";

function View({ parts: [name] }: { parts: string[] }) {
  const w = useWords(words);
  const source = useData<{ roles: ChatRole[] }>("/api/chat/roles", { on: ["config"] });
  const { titleOf, aboutOf } = useRoles();
  const titled = (source.data?.roles ?? []).map((role) => ({
    ...role,
    title: titleOf(role.title),
    about: role.about || aboutOf(role.name),
  }));
  useShortcut("c", () => navigate("/chat"));
  return (
    <Split label={w.chats} list={<ThreadList current={name} />}>
      {name ? (
        <ThreadView key={name} name={name} roles={titled} />
      ) : (
        <Frame title={w.newChat} width="full" actions={<ListButton label={w.chats} />}>
          <Loaded from={source}>{() => <NewChat roles={titled} />}</Loaded>
        </Frame>
      )}
    </Split>
  );
}

export const chatPage: Page = {
  path: "/chat",
  title: { en: words.en.chat, zh: words.zh.chat },
  icon: MessageCircle,
  order: 30,
  kinds: ["admin", "operator", "device"],
  View,
};
