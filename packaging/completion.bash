# shellcheck shell=bash
# Completes capsched's commands, options and their choices from its own --help. Anything else is a file's name.

_capsched_commands() {
  "$@" --help 2>/dev/null | awk '/^$/ { on = 0 } on { print $1 } /^Subcommands:/ { on = 1 }'
}

_capsched() {
  local program=${COMP_WORDS[0]} command=("${COMP_WORDS[1]}") word=${COMP_WORDS[COMP_CWORD]}
  local previous=${COMP_WORDS[COMP_CWORD - 1]} words=
  if [[ ${command[0]} == queue ]] && ((COMP_CWORD > 2)); then command+=("${COMP_WORDS[2]}"); fi
  if ((COMP_CWORD == 1)); then
    words="--help --version $(_capsched_commands "$program")"
  elif [[ ${command[*]} == queue ]]; then
    words=$(_capsched_commands "$program" queue)
  elif [[ $word == -* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null | awk '/^  -/ { gsub(",", " ", $1); print $1 }')
  elif [[ $previous == --ignore || $previous == explain ]]; then
    words=$("$program" explain | awk '/^  / { print $1 }')
  elif [[ $previous == --* ]]; then
    words=$("$program" "${command[@]}" --help 2>/dev/null |
      awk -v option="$previous" '$1 == option && $2 ~ /[|]/ { gsub("[|]", " ", $2); print $2 }')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _capsched capsched
