" Vim syntax file for Topaz. Where two items start at the same place, the later one wins.

if exists('b:current_syntax')
  finish
endif

syntax case match
syntax iskeyword @,48-57,_,192-255
" A triple-quoted string opens and closes alike, so only the start of the file tells which is which.
syntax sync fromstart

" Takes any name whole, so that no other item can start in the middle of one.
syntax match topazName "\K\k*"
syntax match topazType "\u\k*"
syntax match topazFunction "[a-z_]\k*\ze("
syntax match topazPrimitive "\%(int\|float\|string\|bool\)\k\@!"
syntax match topazNumber "\d\+\%(\.\d\+\|\%(ms\|s\|m\)\k\@!\)\="
syntax match topazLabel "'\k\+"

" Not `syntax keyword`, because a keyword is an ordinary name before a colon, and after a dot.
syntax match topazKeyword "\%(break\|by\|case\|concurrent\|const\|continue\|defer\|else\|for\)\k\@!\%(\s*:\)\@!"
syntax match topazKeyword "\%(function\|if\|in\|let\|match\|mut\|return\|type\|while\)\k\@!\%(\s*:\)\@!"
syntax match topazConstant "\%(true\|false\|null\)\k\@!"
syntax match topazMember "\.\s*\l\k*"
syntax match topazRange "\.\.[.<]\="

" These are keywords only in front of what they introduce.
syntax match topazKeyword "\%(import\|as\|using\|derives\)\ze\s\+\%(\%(in\|by\|if\|else\|for\)\k\@!\)\@!\K"
syntax match topazKeyword "\%(enum\|record\|newtype\|impl\|protocol\)\ze\s\+\%(\%(in\|by\|if\|else\|for\)\k\@!\)\@!\K"
      \ nextgroup=topazDeclaredType skipwhite
syntax match topazDeclaredType "\K\k*" contained
syntax match topazKeyword "export\ze\s\+\%(function\|type\|let\|const\|enum\|record\|newtype\)\k\@!"
syntax match topazKeyword "\%(set\|map\)\ze\s*{"
syntax match topazKeyword "loop\ze\s*[{']"

syntax region topazString start=+\%(\%(p\|r\|sh\|sql\)\)\="+ end=+"+ end=+$+ contains=@topazInString
syntax region topazString start=+\%(\%(p\|r\|sh\|sql\)\)\="""+ end=+"""+ contains=@topazInString
syntax cluster topazInString contains=topazEscape,topazBadEscape,topazInterpolation
syntax match topazBadEscape "\\." contained
syntax match topazEscape +\\[ntr\\"{}]+ contained
syntax region topazInterpolation matchgroup=topazInterpolationBrace start="{" end="}" contained contains=TOP
" So that an inner `}` does not end an interpolation.
syntax region topazBraces start="{" end="}" contains=TOP

syntax match topazComment "//.*" contains=@Spell
syntax region topazComment start="/\*" end="\*/" contains=@Spell

highlight default link topazBadEscape Error
highlight default link topazComment Comment
highlight default link topazConstant Boolean
highlight default link topazDeclaredType Type
highlight default link topazEscape SpecialChar
highlight default link topazFunction Function
highlight default link topazInterpolationBrace Special
highlight default link topazKeyword Keyword
highlight default link topazLabel Label
highlight default link topazNumber Number
highlight default link topazPrimitive Type
highlight default link topazString String
highlight default link topazType Type

let b:current_syntax = 'topaz'
