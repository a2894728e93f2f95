-- A student's session. It calls what the editor's keys call, and looks at what the editor then shows.
local folder = arg[1] .. "/week 1 é"
vim.fn.mkdir(folder .. "/.git", "p")
vim.cmd.cd(vim.fn.fnameescape(folder))
vim.fn.writefile({ "# A place.", "type Point = (x: int, y: int)", "proc norm(p: Point) { return p.x + p.y }" }, "my shapes.pram")
vim.fn.writefile({ 'import "my shapes.pram"', "print(norm(Point(1, 2)))" }, "other.pram")
vim.fn.writefile({
  '\u{feff}import "my shapes.pram"\r',
  "input P: Point[n]\r",
  "var total = 0\r",
  "total := sum([norm(p) for p in P])\r",
  'print("😀é",total>0 && total<9)\r',
}, "main.pram")

local notices = {}
vim.notify = function(message) table.insert(notices, message) end
vim.ui.select = function(items, _, choose) choose(items[1], 1) end

local function lines(buffer) return table.concat(vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true), "\n") end

local function listed(items, format) return table.concat(vim.tbl_map(format, items), "\n") end

-- expect waits until what is looked at holds some text or, if that is empty, nothing.
local function expect(look, text)
  local holds = function() return look() == text or text ~= "" and look():find(text, 1, true) ~= nil end
  assert(vim.wait(20000, holds, 5), ("expected\n%s\nin\n%s\n%s"):format(text, look(), vim.inspect(notices)))
end

local function problems(buffer)
  return listed(vim.diagnostic.get(buffer or 0), function(d)
    local covered = vim.fn.getbufoneline(d.bufnr, d.lnum + 1):sub(d.col + 1, d.end_col)
    return ("%d [%s] %s %s"):format(d.lnum + 1, covered, vim.diagnostic.severity[d.severity], d.message)
  end)
end

local function popup()
  local window = vim.b.lsp_floating_preview
  return window and vim.api.nvim_win_is_valid(window) and lines(vim.api.nvim_win_get_buf(window)) or ""
end

local function places(items)
  return listed(items, function(item) return ("%s:%d %s"):format(vim.fn.fnamemodify(vim.fn.bufname(item.bufnr), ":t"), item.lnum, item.text) end)
end

local function here() return vim.fn.expand("%:t") .. " " .. vim.fn.expand("<cword>") end

local function go(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
end

vim.cmd.edit("main.pram")
local main = vim.api.nvim_get_current_buf()
vim.o.virtualedit = "onemore"

-- Colours.
for word, group in pairs({ input = "Statement", ["my shapes"] = "String", ["9"] = "Number" }) do
  go(word)
  expect(function() return vim.fn.synIDattr(vim.fn.synID(vim.fn.line("."), vim.fn.col("."), 1), "name") end, group)
end

-- Errors, and their fixes.
expect(problems, "4 [:=] ERROR pram has no `:=`")
expect(problems, "5 [&&] ERROR pram has no `&&`")
for _, step in ipairs({ { "&&", "and total", "4 [:=]" }, { ":=", "total = sum", "unknown name `sum`" }, { "sum", "import prefix\n", "" } }) do
  go(step[1])
  vim.lsp.buf.code_action({ apply = true })
  expect(lines, step[2])
  expect(problems, step[3])
end
vim.lsp.buf.format()
expect(lines, '\nprint("😀é", total > 0 and total < 9)')
vim.cmd.write()
expect(function() return vim.fn.readblob("main.pram") end, '\u{feff}import prefix\r\nimport "my shapes.pram"\r\n')

-- A line that is half written.
vim.fn.append("$", { "pardo i in 0..<n {", "  P[i].x = max(reduce(P, +).y, P[i]." })
expect(problems, "8 [")
go("reduce")
vim.lsp.buf.hover()
expect(popup, "EREW, O(log n) time, O(n) work.")
go("P\\[\\zsi")
vim.lsp.buf.hover({ focus = false })
expect(popup, "index i: int")
expect(popup, "Known")
vim.fn.cursor(8, 99)
vim.lsp.buf.signature_help({ focus = false })
expect(popup, "max(a, b, ...)")
local offered = vim.lsp.buf_request_sync(0, "textDocument/completion", vim.lsp.util.make_position_params(0, "utf-16"), 20000)
expect(function() return listed(offered[1].result, function(item) return item.label .. ": " .. item.detail end) end, "x: int\ny: int")
vim.lsp.buf.document_symbol()
expect(function() return places(vim.fn.getloclist(0)) end, "main.pram:4 [Variable] total")
vim.cmd.lclose()

-- The library can be read, but not changed.
go("reduce")
vim.lsp.buf.definition()
expect(here, "prefix.pram reduce")
expect(function() return vim.fn.getfperm(vim.fn.expand("%")) end, "r--r--r--")
vim.lsp.buf.rename("shrink")
expect(function() return table.concat(notices) end, "belongs to the library")
vim.cmd.buffer(main)
vim.cmd("7,8delete")
expect(problems, "")

-- An import that is not saved.
go("norm")
vim.lsp.buf.definition()
expect(here, "my shapes.pram norm")
vim.cmd("%substitute/p: Point/p: Point, scale/")
expect(function() return problems(main) end, "`norm` takes 2 arguments, but is given 1")
vim.cmd.undo()
expect(function() return problems(main) end, "")

-- References and renames reach a program that is not open.
go("norm")
vim.lsp.buf.references()
expect(function() return places(vim.fn.getqflist()) end, "other.pram:2 print(norm(")
vim.cmd.cclose()
vim.lsp.buf.rename("sum")
expect(function() return table.concat(notices) end, "not renamed: the `sum` in main.pram, line 5 would then mean")
vim.lsp.buf.rename("größe")
expect(lines, "proc größe(")
vim.cmd.wall()
expect(function() return vim.fn.system({ "pram", "check", "main.pram", "other.pram" }) end, "main.pram: ok\nother.pram: ok")
expect(function() return vim.fn.readblob("other.pram") end, "print(größe(")

print("all done")
