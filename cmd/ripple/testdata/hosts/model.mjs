// A scripted model for the hosts of Anthropic, Google and OpenAI. Asked first, it renames a function,
// as an agent's tool would. It prints what ripple's hook has the host tell it.
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 }
const message = { type: 'message', id: 'm', role: 'assistant' }
const candidate = { candidates: [{ content: { role: 'model', parts: [{ text: 'Done.' }] }, finishReason: 'STOP' }] }

function eventsFor(url) {
  if (url.includes('/messages')) {
    return [
      { type: 'message_start', message: { ...message, model: 'm', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
      { type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text: 'Done.' } },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage },
      { type: 'message_stop' },
    ]
  }
  if (url.includes('/responses')) {
    return [
      { type: 'response.output_item.done', item: { ...message, content: [{ type: 'output_text', text: 'Done.' }] } },
      { type: 'response.completed', response: { id: 'r', usage } },
    ]
  }
  return [candidate]
}

createServer(async (request, response) => {
  const body = await text(request)
  if (body.includes('Rename the fee')) {
    writeFileSync('fee.go', readFileSync('fee.go', 'utf8').replace('Fee', 'Charge'))
  }
  const told = body.match(/ripple found.*?undefined: Fee/)
  if (told) {
    console.log(`The model was told: ${told[0]}`)
  }
  response.setHeader('content-type', 'text/event-stream')
  for (const event of eventsFor(request.url)) {
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
  }
  response.end()
}).listen(8080, '127.0.0.1')
