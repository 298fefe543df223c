-- What Neovim lacks for ripple's lenses: a list of places, and a sure refresh.
local M = {}

-- Returns a place as a quickfix item. Neovim turns its UTF-16 columns into bytes.
local function to_item(place)
  local item = vim.lsp.util.locations_to_items({ place }, 'utf-16')[1]
  item.text = place.label .. ': ' .. place.code
  return item
end

local function to_title(symbol, result)
  local title = 'ripple: ' .. symbol
  if result.omitted > 0 then
    title = ('%s (and %d more symbols)'):format(title, result.omitted)
  end
  return title
end

--- Puts the places of a lens in the quickfix list, best first.
---@param command lsp.Command
---@param context { client_id: integer, bufnr: integer }
function M.show_places(command, context)
  local subject = command.arguments[1]
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  client:request('ripple/places', subject, function(err, result)
    if err then
      return vim.notify(err.message, vim.log.levels.ERROR)
    end
    if result.coverage ~= '' then
      vim.notify(vim.trim(result.coverage), vim.log.levels.WARN)
    end
    if #result.places == 0 then
      return vim.notify('ripple found nothing that depends on ' .. subject.symbol)
    end
    vim.fn.setqflist({}, ' ', { title = to_title(subject.symbol, result), items = vim.tbl_map(to_item, result.places) })
    vim.cmd('botright copen')
  end, context.bufnr)
end

--- Asks for the lenses again. Neovim 0.12's own handler passes over every buffer that
--- has been edited.
---@type lsp.Handler
function M.refresh(_, _, context)
  for bufnr in pairs(vim.lsp.get_client_by_id(context.client_id).attached_buffers) do
    if vim.lsp.codelens.is_enabled({ bufnr = bufnr }) then
      vim.lsp.codelens.enable(false, { bufnr = bufnr })
      vim.lsp.codelens.enable(true, { bufnr = bufnr })
    end
  end
  return vim.NIL
end

return M
