---@type vim.lsp.Config
return {
  cmd = { 'ripple', 'lsp' },
  filetypes = { 'go', 'python', 'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'rust', 'c', 'cpp', 'java' },
  root_markers = { '.git', { 'go.mod', 'pyproject.toml', 'package.json' } },
  workspace_required = true,
  on_attach = function(_, bufnr)
    vim.lsp.codelens.enable(true, { bufnr = bufnr })
  end,
  commands = { ['ripple.showPlaces'] = require('ripple').show_places },
  handlers = { ['workspace/codeLens/refresh'] = require('ripple').refresh },
}
