// Stands in for OpenCode: feeds recorded events from stdin to the plugin, and serves the messages that they add up to.
import { readFileSync } from "node:fs"

const { Narrator } = await import(process.argv[2])
const sessions = new Map()
const messages = new Map()
const client = {
  session: {
    get: async ({ path }) => ({ data: sessions.get(path.id) }),
    messages: async ({ path }) => ({
      data: [...messages.values()]
        .filter(({ info }) => info.sessionID === path.id)
        .map(({ info, parts }) => ({ info, parts: Object.values(parts) })),
    }),
  },
  tui: { showToast: async () => {} },
}
const plugin = await Narrator({ client, directory: "/home/dev/project" })

for (const { t, event, payload } of JSON.parse(readFileSync(0, "utf8"))) {
  process.env.MOMENT = t
  const { info, part } = payload.properties ?? {}
  if (event === "session.created") sessions.set(info.id, info)
  if (event === "message.updated") messages.set(info.id, { parts: {}, ...messages.get(info.id), info })
  if (event === "message.part.updated" && messages.has(part.messageID)) messages.get(part.messageID).parts[part.id] = part
  if (event === "message") messages.set(payload.info.id, payload)
  else if (event.startsWith("hook.")) await plugin[event.slice(5)](payload.input, payload.output).catch(() => {})
  else await plugin.event({ event: payload })
  await plugin.dispose()
}
