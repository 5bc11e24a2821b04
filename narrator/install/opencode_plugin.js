// Installed by narrator. Delete this line to keep your own edits.
// Forwards OpenCode's events to narrator-hook. If narrator is gone, it does nothing.
import { spawnSync } from "node:child_process"

const SETUP = {}
const HOOK_TIMEOUT_MS = 3000
const FETCH_TIMEOUT_MS = 3000
// The user answers these even when a subagent asks.
const REQUESTS = ["permission.asked", "permission.replied", "question.asked", "question.replied", "question.rejected"]
const SESSION_EVENTS = ["session.created", "session.deleted", "session.error"]

export const Narrator = async ({ client, directory }) => {
  const attended = !process.argv.slice(2).includes("run")
  const parents = new Map() // Session id to its parent's, or to undefined
  const working = new Set() // `session.idle` also comes twice, and when no turn has run
  let queue = Promise.resolve()

  // Synchronous, since `opencode run` exits as soon as its session is idle. The hook takes milliseconds.
  const runHook = (payload) =>
    spawnSync(SETUP.hook, ["opencode"], {
      input: JSON.stringify({ ...payload, directory, attended }),
      env: { ...process.env, ...SETUP.env, NARRATOR_CLIENT_PID: String(process.pid) },
      stdio: ["pipe", "pipe", "ignore"],
      timeout: HOOK_TIMEOUT_MS,
      encoding: "utf8",
    }).stdout

  const fetched = (request) => {
    const late = new Promise((resolve) => setTimeout(resolve, FETCH_TIMEOUT_MS).unref())
    return Promise.race([request, late]).then((reply) => reply?.data, () => undefined)
  }

  const rootOf = async (id) => {
    if (id && !parents.has(id)) parents.set(id, (await fetched(client.session.get({ path: { id } })))?.parentID)
    return parents.get(id) ? rootOf(parents.get(id)) : id
  }

  const lastMessage = async (id) => {
    const message = (await fetched(client.session.messages({ path: { id }, query: { limit: 1 } })))?.at(-1)
    if (!message) return undefined
    const { id: messageID, role, finish, summary, error } = message.info
    // The user's prompt, reasoning and tool results stay here.
    const parts = role === "assistant" ? message.parts.filter((part) => part.type === "text") : []
    return { info: { id: messageID, role, finish, summary: summary === true, error: error && { name: error.name } }, parts }
  }

  const forward = (event) => {
    const send = async () => {
      const { info, ...properties } = event.properties
      const own = properties.sessionID ?? info?.id
      if (info) parents.set(own, info.parentID)
      const sessionID = await rootOf(own)
      if (sessionID !== own && !REQUESTS.includes(event.type)) return
      const message = event.type === "session.idle" ? await lastMessage(own) : undefined
      runHook({ id: event.id, type: event.type, properties: { ...properties, sessionID }, message })
    }
    queue = queue.then(send).catch(() => {})
  }

  return {
    config: async (config) => {
      config.command = { ...SETUP.commands, ...config.command }
    },
    event: async ({ event }) => {
      const { sessionID, status, error } = event.properties ?? {}
      if (error?.name === "ContextOverflowError") return // OpenCode compacts and goes on, or else goes idle with it
      if (status?.type === "busy") working.add(sessionID)
      if (event.type === "session.error") working.delete(sessionID)
      const endsTurn = event.type === "session.idle" && working.delete(sessionID)
      if (endsTurn || status?.type === "retry" || [...REQUESTS, ...SESSION_EVENTS].includes(event.type)) forward(event)
    },
    "chat.message": async ({ sessionID }) => forward({ type: "chat.message", properties: { sessionID } }),
    "command.execute.before": async ({ command, arguments: rest }, { parts }) => {
      if (!parts.some((part) => part.text?.split("\n", 1)[0] === `narrator:${command}`)) return
      const answer = runHook({ type: "command", prompt: `/${command} ${rest}` })?.trim()
      const message = answer || "narrator did not answer. Run `narrator doctor`."
      client.tui.showToast({ body: { message, variant: answer ? "info" : "error" } }).catch(() => {})
      throw new Error(message) // The only way to stop the command from reaching the model
    },
    dispose: () => queue,
  }
}
