// Written by `rubric-audit hook install`. Change it with that command.
//
// It only carries events to `rubric-audit hook run`, and its answers back.

import { spawn } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";

const ARGUMENTS: string[] = [];
const FOLDERS: string[] = [];
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** PATH, and then the project's folders that may hold the program. */
function searchPath(): string {
  // On Windows, what npm puts in `.bin` cannot be started without a shell.
  const past = (folder: string) => folder.replace(/\.bin$/, "rubric-audit-win32-x64");
  const folders = process.platform === "win32" ? FOLDERS.map(past) : FOLDERS;
  return [process.env.PATH, ...folders.map((folder) => join(ROOT, folder))].join(delimiter);
}

/** oh-my-pi has this event in place of `agent_before_settle`. */
interface OhMyPi {
  on(
    event: "session_stop",
    handler: (
      event: { last_assistant_message?: { stopReason?: string } },
      context: { cwd: string },
    ) => Promise<{ decision: "block"; reason: string } | undefined>,
  ): void;
}

/** Why the event is refused. Only exit 0 allows, and it never throws: that would allow too. */
function refusal(
  name: string,
  cwd: string,
  tool?: { toolName: string; input: unknown },
): Promise<string | undefined> {
  const broken = (cause: unknown) =>
    [
      `error: gate: rubric-audit could not run: ${cause}`,
      "why: A check that could not run has not passed.",
      "how: Tell the user. The program must be on PATH, in .venv or in node_modules.",
    ].join("\n");
  return new Promise<string | undefined>((resolve, reject) => {
    const payload = JSON.stringify({
      hook_event_name: name,
      cwd,
      tool_name: tool?.toolName,
      tool_input: tool?.input,
    });
    // `pi.exec` gives no input, and some versions report a crash as exit 0.
    const child = spawn("rubric-audit", ARGUMENTS, {
      cwd: ROOT,
      env: { ...process.env, PATH: searchPath() },
      stdio: ["pipe", "ignore", "pipe"],
    });
    let reason = "";
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      reason += text;
    });
    child.on("error", reject);
    child.on("close", (code, signal) =>
      resolve(code === 0 ? undefined : reason.trim() || broken(signal ?? `exit ${code}`)),
    );
    // If it exits without reading, its exit code says why.
    child.stdin.on("error", () => {}).end(payload);
  }).catch(broken);
}

export default function (pi: ExtensionAPI): void {
  pi.on("tool_call", async (event, { cwd }) => {
    const reason = await refusal("tool_call", cwd, event);
    return reason ? { block: true, reason } : undefined;
  });

  pi.on("tool_result", async (event, { cwd }) => {
    const text = await refusal("tool_result", cwd, event);
    return text
      ? { isError: true, content: [{ type: "text", text }, ...event.content] }
      : undefined;
  });

  if (ARGUMENTS[2] === "oh-my-pi") {
    (pi as unknown as OhMyPi).on("session_stop", async (event, { cwd }) => {
      // It never caps a block, so blocking after a model's error would loop.
      const ending = event.last_assistant_message?.stopReason;
      if (ending === "error" || ending === "aborted") return undefined;
      const reason = await refusal("session_stop", cwd);
      return reason ? { decision: "block", reason } : undefined;
    });
    return;
  }

  pi.on("agent_before_settle", async (event, { cwd }) => {
    // An agent that was stopped, or whose model failed, does not say that it is done.
    if (event.outcome !== "completed") return undefined;
    const content = await refusal("agent_before_settle", cwd);
    if (!content) return undefined;
    const entries = [...event.entries];
    entries.push({ type: "custom_message", customType: "rubric-audit", content, display: true });
    return { entries, continue: true };
  });
}
