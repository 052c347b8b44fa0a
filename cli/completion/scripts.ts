// Each script asks abcd for the candidates, so none goes stale when abcd changes. With none, the shell offers files.

export const SCRIPTS = {
  bash: `# Add to ~/.bashrc: eval "$(abcd completion bash)"
_abcd() {
  local IFS=$'\\n'
  COMPREPLY=($(abcd completion bash -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null | cut -f1))
}
complete -o default -F _abcd abcd`,

  zsh: `# Add to ~/.zshrc, after compinit: eval "$(abcd completion zsh)"
_abcd() {
  local -a found
  found=(\${(f)"$(abcd completion zsh -- "\${(@)words[2,CURRENT]}" 2>/dev/null)"})
  if (( $#found )); then
    found=("\${(@)found/$'\\t'/:}")
    _describe abcd found
  else
    _files
  fi
}
compdef _abcd abcd`,

  fish: `# Save it: abcd completion fish > ~/.config/fish/completions/abcd.fish
function __abcd_candidates
  set -l last (commandline -ct)
  abcd completion fish -- (commandline -opc)[2..] "$last" 2>/dev/null
  or __fish_complete_path "$last"
end
complete -c abcd -f -a '(__abcd_candidates)'`,
};
