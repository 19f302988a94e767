" For each file in the argument list, writes FILE.groups: the syntax group of each character, but for line ends.
for path in argv()
  execute 'edit' fnameescape(path)
  let groups = []
  for number in range(1, line('$'))
    let column = 1
    for character in map(str2list(getline(number)), 'nr2char(v:val)')
      call add(groups, synIDattr(synID(number, column, 1), 'name'))
      let column += len(character)
    endfor
  endfor
  call writefile([json_encode(groups)], path . '.groups')
endfor
qall!
