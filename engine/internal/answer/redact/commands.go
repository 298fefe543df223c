package redact

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/project/credential"
)

// revealing lists the commands whose purpose is to print secrets: a program, and words
// that must all be among its arguments.
var revealing = [][]string{
	{"printenv"}, {"gh", "auth", "token"}, {"gh", "auth", "--show-token"}, {"gh", "auth", "-t"}, {"glab", "auth", "--show-token"},
	{"gcloud", "print-access-token"}, {"gcloud", "print-identity-token"}, {"gcloud", "secrets", "access"},
	{"aws", "configure", "get"}, {"aws", "export-credentials"}, {"aws", "get-login-password"}, {"aws", "get-secret-value"},
	{"aws", "get-session-token"}, {"aws", "assume-role"}, {"aws", "create-access-key"}, {"aws", "--with-decryption"},
	{"az", "get-access-token"}, {"az", "keyvault", "secret"}, {"heroku", "auth:token"}, {"heroku", "config"},
	{"kubectl", "get", "secret"}, {"kubectl", "get", "secrets"}, {"kubectl", "config", "view"}, {"kubectl", "create", "token"},
	{"vault", "read"}, {"vault", "kv", "get"}, {"vault", "token"}, {"op", "read"}, {"op", "item", "get"}, {"bw", "get"},
	{"pass"}, {"gopass"}, {"secret-tool", "lookup"}, {"security", "find-generic-password"}, {"security", "find-internet-password"},
	{"git", "credential"}, {"npm", "token"}, {"gpg", "--decrypt"}, {"gpg", "-d"}, {"gpg", "--export-secret-keys"},
	{"sops", "-d"}, {"sops", "--decrypt"}, {"sops", "decrypt"}, {"doppler", "secrets"}, {"terraform", "output"},
	{"export", "-p"}, {"declare", "-p"}, {"declare", "-x"}, {"typeset", "-p"}, {"typeset", "-x"},
	{"docker", "exec", "env"}, {"docker", "exec", "printenv"}, {"kubectl", "exec", "env"}, {"kubectl", "exec", "printenv"},
}

var (
	// dumpers print every variable when they have no arguments.
	dumpers = []string{"env", "set", "export", "declare", "typeset"}
	// wrappers run the command that follows their options.
	wrappers = []string{"env", "sudo", "doas", "command", "builtin", "exec", "time", "nohup", "timeout", "nice", "stdbuf", "sh", "bash", "zsh", "then", "do"}
	// viewers print the files that they are given.
	viewers = []string{"cat", "bat", "head", "tail", "less", "more", "grep", "rg", "sed", "awk", "jq", "base64", "xxd", "strings", "type", "nl", "sort", "cut"}
)

// Reveals reports whether any part of a command line exists to print secrets, as env,
// "gh auth token" and "cat .env" do. Its output must then not be kept at all.
func Reveals(line string) bool {
	line = strings.NewReplacer(`"`, "", "'", "").Replace(line)
	for command := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune("|&;()`\n", r) }) {
		command, _, _ = strings.Cut(strings.ReplaceAll(command, " 2>", " >"), ">")
		if reveals(strings.Fields(command)) {
			return true
		}
	}
	return false
}

func reveals(words []string) bool {
	words = withoutPreamble(words)
	if len(words) == 0 {
		return false
	}
	program := strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe")
	args := words[1:]
	switch {
	case slices.Contains(dumpers, program) && len(args) == 0,
		program == "env" && len(withoutPreamble(args)) == 0:
		return true
	case slices.Contains(wrappers, program):
		return reveals(args)
	case slices.Contains(viewers, program):
		return slices.ContainsFunc(args, func(arg string) bool {
			return credential.Is(arg) || strings.HasSuffix(arg, "/environ")
		})
	case program == "echo" || program == "printf":
		return slices.ContainsFunc(args, expandsSecret)
	}
	return slices.ContainsFunc(revealing, func(command []string) bool {
		isMissing := func(word string) bool { return !slices.Contains(args, word) }
		return command[0] == program && !slices.ContainsFunc(command[1:], isMissing)
	})
}

// withoutPreamble drops the variables, options and durations that come before a program.
func withoutPreamble(words []string) []string {
	for len(words) > 0 {
		switch word := words[0]; {
		case (word == "-u" || word == "--unset" || word == "--user") && len(words) > 1 && words[1][0] != '-':
			words = words[2:] // the variable of env, or the user of sudo
		case word[0] == '-', strings.Contains(word, "="), isDuration(word):
			words = words[1:]
		default:
			return words
		}
	}
	return nil
}

// expandsSecret reports whether a word expands a variable such as $API_TOKEN.
func expandsSecret(word string) bool {
	_, name, _ := strings.Cut(strings.ToUpper(word), "$")
	return NamesSecret(name)
}

func isDuration(word string) bool {
	return startsWithDigit(word) && strings.Trim(word, "0123456789.smhd") == ""
}
