# shellcheck shell=bash
# Completes the words of `vm`. Commands, options, benchmarks, techniques and templates are read from `vm` itself.

# Prints each option of a command, and the name of its value if it needs one: "--jdk= DIR", "-cp PATH", "--json".
_vm_options() {
  {
    "$1" "$2" --help
    if [[ $2 == debug ]]; then "$1" run --help; fi
    # A replay takes the options of `vm run` that trace or choose a tier, which come last.
    if [[ $2 == replay ]]; then "$1" run --help | sed -n '/^Tracing/,$p'; fi
  } 2>/dev/null | awk '/^  -/ {
    sub(/^  /, ""); sub(/(  | [a-z]).*/, "")
    count = split($0, forms, ", ")
    value = match($0, /[ =][A-Z][A-Za-z.]*$/) ? substr($0, RSTART + 1) : ""
    for (i = 1; i <= count; i++) {
      name = forms[i]
      sub(/(\[| |SIZE|name=).*/, "", name); sub(/=.*/, "=", name)
      print name, value
    }
  }
  END { print "--help" }'
}

# The first word of each row under a heading.
_vm_rows() { sed -n "/^$1/,/^\$/s/^  \([^ ]*\).*/\1/p"; }

_vm_offer() { mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$*" -- "$cur"); }

_vm_offer_value() {
  case $2:$3 in
    --disable:*) _vm_offer "$("$1" bench --list | _vm_rows Techniques)" ;;
    --histogram:*) _vm_offer "$("$1" run --help | sed -n '/^  --histogram=/{s/.* count by //; s/,\| or / /g; p}')" ;;
    --clock:*) _vm_offer real steps ;;
    --schedule:*) _vm_offer turns os ;;
    --trace-format:*) _vm_offer text jsonl ;;
    --trace-scope:*) _vm_offer app all ;;
    *:COMMAND) mapfile -t COMPREPLY < <(compgen -c -- "$cur") ;;
    *:DIR) _filedir -d ;;
    *:PATH) cur=${cur##*:} && _filedir jar ;;
    *:FILE* | *:LIB) _filedir ;;
  esac
}

_vm() {
  # shellcheck disable=SC2034 # _init_completion sets them all.
  local cur prev words cword split vm=${1/#\~\//$HOME/}
  _init_completion -s -n : || return
  local commands command=${words[1]} first=2 name value names=() i
  commands=$("$vm" --help | _vm_rows Commands)
  if [[ $cword == 1 && $split != true ]]; then _vm_offer "$commands"; fi
  # With no command, the words are those of `vm run`.
  if ((cword == 1)) || ! grep -qxFe "$command" <<<"$commands"; then command=run first=1; fi

  local -A value_of=()
  while read -r name value; do
    [[ " ${names[*]} " == *" $name "* ]] || names+=("$name")
    value_of[${name%=}]=$value
  done < <(_vm_options "$vm" "$command")

  # What follows the program is the program's.
  for ((i = first; i < cword; i++)); do
    if [[ ${words[i]} == [-@]* ]]; then
      [[ ${value_of[${words[i]}]-} ]] && ((i++))
    elif [[ $command == @(run|debug|explore) || $command:${words[i]} == bench:*.class ]]; then
      _filedir
      return
    fi
  done

  if [[ $split == true || ${value_of[$prev]-} ]]; then
    _vm_offer_value "$vm" "$prev" "${value_of[$prev]-}"
  elif [[ $cur == -* ]]; then
    _vm_offer "${names[@]}"
    if [[ ${COMPREPLY[0]-} == @(*=|-D|-X|-Xmx|-Xms|-Xss) ]]; then compopt -o nospace 2>/dev/null; fi
    __ltrim_colon_completions "$cur"
  else
    case $command in
      bench) _filedir class; _vm_offer "$("$vm" bench --list | _vm_rows Benchmarks)" ;;
      codelets) _vm_offer "$("$vm" codelets | awk 'NR > 1 && /^[a-z]/ && $1 != "wide" { print $1 }')" ;;
      dap) ;;
      disasm) _filedir class ;;
      jdk) _filedir -d ;;
      replay) _filedir ;;
      verify) _filedir '@(class|jar)' ;;
      *) _filedir '@(class|jar|java)' ;;
    esac
  fi
}

complete -F _vm vm
