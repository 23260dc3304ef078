// Choosing a role. The thread is made with its first message, so that none is left empty.
import { MessageCircleOff } from "lucide-react";
import { useState } from "react";
import { api, navigate, upload, url, useParameter, useWords } from "../core";
import { Avatar, Checkbox, Composer, Empty } from "../ui";
import type { ChatRole } from "./types";
import { words } from "./words";

function RoleChoice({
  roles,
  chosen,
  onChoose,
}: {
  roles: ChatRole[];
  chosen: ChatRole;
  onChoose: (name: string) => void;
}) {
  const w = useWords(words);
  return (
    <div className="chat-roles composer-column" role="radiogroup" aria-label={w.talkTo}>
      {roles.map((role) => (
        <label key={role.name} className="row">
          <input
            className="unseen"
            type="radio"
            name="role"
            checked={role === chosen}
            onChange={() => onChoose(role.name)}
          />
          <Avatar name={role.title} size={28} />
          <span className="grow">
            <b className="truncate">{role.title}</b>
            <span className="small faint truncate">{role.about || role.model}</span>
          </span>
        </label>
      ))}
    </div>
  );
}

export function NewChat({ roles }: { roles: ChatRole[] }) {
  const w = useWords(words);
  const [wanted, choose] = useParameter("role");
  const [isPrivate, setPrivate] = useState(false);
  const role = roles.find((each) => each.name === wanted) ?? roles[0];
  if (!role)
    return (
      <Empty icon={MessageCircleOff} title={w.noRoles}>
        {w.noRolesHint}
      </Empty>
    );
  const begin = async (text: string, files: File[]) => {
    const uploads = await upload(files);
    const { thread } = await api.post<{ thread: string }>("/api/threads", {
      role: role.name,
      private: isPrivate,
      text,
      uploads,
    });
    navigate(url`/chat/${thread}`);
  };
  return (
    <div className="chat-new">
      <Avatar name={role.title} size={44} />
      <h2>{w.greeting}</h2>
      <Composer draft="" placeholder={w.messageTo(role.title)} takesFiles={role.takes_files} onSend={begin}>
        <span className="small muted chat-private" title={w.privateHint}>
          <Checkbox
            label={w.private}
            checked={isPrivate || role.private}
            disabled={role.private}
            onChange={setPrivate}
          />
        </span>
      </Composer>
      {roles.length > 1 && <RoleChoice roles={roles} chosen={role} onChoose={choose} />}
    </div>
  );
}
