vim.filetype.add({ extension = { pram = "pram" } })
vim.lsp.config("pram", { cmd = { "pram", "lsp" }, filetypes = { "pram" }, root_markers = { ".git" } })
vim.lsp.enable("pram")
vim.api.nvim_create_autocmd("BufWinEnter", { pattern = "*.pram", callback = function() vim.cmd([[
  syntax clear
  syntax keyword Statement and assert break by continue else for get if import in input let model not or
  syntax keyword Statement output param pardo print proc put recv return send spmd sync var while xor
  syntax keyword Type bool char float int
  syntax match Number /\v<\d\w*(\.\d\w*)?/
  syntax region String start=/\z(["']\)/ skip=/\\./ end=/\z1/ oneline
  syntax match Comment /#.*/
  setlocal commentstring=#\ %s expandtab shiftwidth=2
]]) end })
