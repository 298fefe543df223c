if vim.fn.has('nvim-0.12') == 0 then
  vim.notify('ripple needs Neovim 0.12 or later', vim.log.levels.WARN)
  return
end

vim.lsp.enable('ripple')
