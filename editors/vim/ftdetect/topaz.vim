autocmd BufNewFile,BufRead *.tpz set filetype=topaz
