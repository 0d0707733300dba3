local dap = require('dap')

dap.adapters.codelet = { type = 'executable', command = 'vm', args = { 'dap' } }

dap.configurations.java = vim.list_extend(dap.configurations.java or {}, {
  { type = 'codelet', request = 'launch', name = 'Codelet VM: this file', program = '${file}' },
  {
    type = 'codelet',
    request = 'launch',
    name = 'Codelet VM: a recording',
    replay = function() return vim.fn.input('Recording: ', '', 'file') end,
    stopAtEnd = true,
  },
})
