// Calls to the JSON API. Each rejects with an ApiError whose message is fit to show.
import { account } from "./account";
import { defineWords, language } from "./words";

const words = defineWords({
  en: { unreachable: "Cadre cannot be reached. Check that `cadre serve` is running." },
  zh: { unreachable: "无法连接 Cadre。请确认 `cadre serve` 正在运行。" },
});

export class ApiError extends Error {
  /** `status` is 0 where no answer came. */
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** url`/api/tasks/${name}` escapes each value. An array is several parts of a path. */
export function url(texts: TemplateStringsArray, ...values: (string | number | string[])[]) {
  return String.raw(texts, ...values.map((value) => [value].flat().map(encodeURIComponent).join("/")));
}

/** "?a=1&b=x", without the members that are empty or false. */
export function query(members: Record<string, string | number | boolean | null | undefined>) {
  const given = Object.entries(members).filter(([, value]) => value || value === 0);
  return given.length ? `?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : "";
}

async function send(method: string, path: string, body?: unknown): Promise<Response> {
  const isRaw = body === undefined || body instanceof Blob;
  const headers = {
    "Accept-Language": language.get(),
    "Content-Type": body instanceof Blob ? "application/octet-stream" : "application/json",
  };
  const response = await fetch(path, { method, headers, body: isRaw ? body : JSON.stringify(body) }).catch(
    () => {
      throw new ApiError(words[language.get()].unreachable, 0);
    },
  );
  if (response.ok) return response;
  if (response.status === 401) account.set(null);
  const refusal = (await response.json().catch(() => ({}))) as { error?: string };
  throw new ApiError(refusal.error ?? response.statusText, response.status);
}

const json =
  (method: string) =>
  async <T = unknown>(path: string, body?: unknown) => {
    const text = await (await send(method, path, body)).text();
    return JSON.parse(text || "null") as T;
  };

/** A body that is a File or Blob is sent as it is, and any other as JSON. */
export const api = {
  get: json("GET"),
  post: json("POST"),
  put: json("PUT"),
  patch: json("PATCH"),
  delete: json("DELETE"),
};

const baseName = (file: File) => file.name.slice(file.name.lastIndexOf("/") + 1);

/**
 * Gives the ids by which a later request names the files. An inbox has no folders, so files of one name from
 * different folders keep theirs as a prefix.
 */
export async function upload(files: File[], onProgress?: (done: number) => void) {
  const counts = new Map<string, number>();
  for (const base of files.map(baseName)) counts.set(base, (counts.get(base) ?? 0) + 1);
  const ids: string[] = [];
  for (const file of files) {
    onProgress?.(ids.length);
    const name = counts.get(baseName(file)) === 1 ? baseName(file) : file.name.replaceAll("/", "-");
    ids.push((await api.post<{ upload: string }>(`/api/uploads${query({ name })}`, file)).upload);
  }
  return ids;
}
