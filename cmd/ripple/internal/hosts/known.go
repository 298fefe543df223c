package hosts

// This file is all that is known of each host.

import "time"

// A Launch says how a host tells a server which project is open.
type Launch uint8

// The ways to launch.
const (
	InProject  Launch = iota // it starts the server there
	ByVariable               // it puts the folder in the place of [WorkspaceVariable]
	ByRoots                  // it gives them over the protocol
	Never                    // so its entry names one project
)

// WorkspaceVariable stands for the open folder, in the entries of some hosts.
const WorkspaceVariable = "${workspaceFolder}"

// A Host is a program that starts MCP servers.
type Host struct {
	Title  string
	Launch Launch

	names   []string // the usual one first
	program string   // on PATH, if it is installed
	file    string

	// The file is in the folder moved, if its variable is set. Otherwise it is in each of the
	// folders that exist, or else in the first. They may have wildcards.
	moved   string
	folders []string

	list     string    // the key of the servers
	kind     string    // the "type" of an entry, if it has one
	oneList  bool      // the arguments are in "command"
	defaults []setting // of an entry that lacks them
	expands  []string  // what starts a variable in its strings

	// passes names the key of the variables that it passes on, if it withholds all but a few.
	passes string

	hooks *hooks // nil unless one can have its agent go on
}

// copilotHooks are read by both Copilot CLI and VS Code.
func copilotHooks(moved string) *hooks {
	return &hooks{
		file: "hooks/ripple.json", moved: moved, folder: "$HOME/.copilot",
		start: "UserPromptSubmit", stop: "Stop", isFlat: true, unit: time.Second,
	}
}

var all = []Host{
	{
		Title: "Claude Code", names: []string{"claude-code"}, program: "claude",
		file: ".claude.json", moved: "$CLAUDE_CONFIG_DIR", folders: []string{"$HOME"},
		list: "mcpServers", kind: "stdio", expands: []string{"${"},
		hooks: &hooks{
			file: "settings.json", moved: "$CLAUDE_CONFIG_DIR", folder: "$HOME/.claude",
			start: "UserPromptSubmit", stop: "Stop", unit: time.Second,
		},
	},
	{
		Title: "Claude Desktop", names: []string{"claude-desktop"}, Launch: Never,
		file:    "claude_desktop_config.json",
		folders: []string{"$CONFIG/Claude", "$LOCALAPPDATA/Packages/Claude_*/LocalCache/Roaming/Claude"}, // from the Microsoft Store
		list:    "mcpServers",
	},
	{
		Title: "Cursor", names: []string{"cursor"}, program: "cursor", Launch: ByVariable,
		file: "mcp.json", folders: []string{"$HOME/.cursor"},
		list: "mcpServers", kind: "stdio", expands: []string{"${"},
		hooks: &hooks{
			file: "hooks.json", folder: "$HOME/.cursor",
			start: "beforeSubmitPrompt", stop: "stop", isFlat: true, unit: time.Second,
		},
	},
	{
		Title: "Windsurf", names: []string{"windsurf"}, program: "windsurf", Launch: Never,
		file: "mcp_config.json", folders: []string{"$HOME/.codeium/windsurf"},
		list: "mcpServers", expands: []string{"${"},
	},
	{
		// It has the variable too, but starts no server that uses it unless just one folder is open.
		Title: "VS Code", names: []string{"vscode", "vs-code"}, program: "code", Launch: ByRoots,
		file: "mcp.json", folders: []string{"$CONFIG/Code/User"},
		list: "servers", kind: "stdio", expands: []string{"${"},
		hooks: copilotHooks(""),
	},
	{
		Title: "Codex", names: []string{"codex"}, program: "codex",
		file: "config.toml", moved: "$CODEX_HOME", folders: []string{"$HOME/.codex"},
		list: "mcp_servers", passes: "env_vars",
		hooks: &hooks{
			file: "hooks.json", moved: "$CODEX_HOME", folder: "$HOME/.codex",
			start: "UserPromptSubmit", stop: "Stop", unit: time.Second,
			advice: "Codex runs them once you have trusted them under /hooks.",
		},
	},
	{
		Title: "Gemini CLI", names: []string{"gemini", "gemini-cli"}, program: "gemini",
		file: "settings.json", moved: "$GEMINI_CLI_HOME/.gemini", folders: []string{"$HOME/.gemini"},
		list: "mcpServers", expands: []string{"$"},
		hooks: &hooks{
			file: "settings.json", moved: "$GEMINI_CLI_HOME/.gemini", folder: "$HOME/.gemini",
			start: "BeforeAgent", stop: "AfterAgent", unit: time.Millisecond,
		},
	},
	{
		Title: "Zed", names: []string{"zed"}, program: "zed",
		file: "settings.json", moved: "$APPDATA/Zed", folders: []string{"$XDG_CONFIG_HOME/zed"},
		list: "context_servers",
	},
	{
		Title: "OpenCode", names: []string{"opencode"}, program: "opencode",
		file: "opencode.json", folders: []string{"$XDG_CONFIG_HOME/opencode"},
		list: "mcp", kind: "local", oneList: true, expands: []string{"{env:", "{file:"},
	},
	{
		Title: "Cline", names: []string{"cline"}, program: "cline", Launch: Never,
		file: "cline_mcp_settings.json", moved: "$CLINE_DIR/data/settings",
		folders: []string{"$CONFIG/Code/User/globalStorage/saoudrizwan.claude-dev/settings", "$HOME/.cline/data/settings"},
		list:    "mcpServers", expands: []string{"${"},
	},
	{
		Title: "Copilot CLI", names: []string{"copilot", "copilot-cli"}, program: "copilot",
		file: "mcp-config.json", moved: "$COPILOT_HOME", folders: []string{"$HOME/.copilot"},
		list: "mcpServers", kind: "local", defaults: []setting{{"tools", []string{"*"}}}, expands: []string{"$"},
		hooks: copilotHooks("$COPILOT_HOME"),
	},
}

// variables are those that change ripple's answers, or where it keeps its files.
var variables = []string{
	"RIPPLE_HOME", "RIPPLE_SERVERS", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME",
	"VIRTUAL_ENV", "CONDA_PREFIX", "GOROOT", "GOPATH", "GOMODCACHE", "CARGO_HOME", "RUSTUP_HOME", "RUST_SRC_PATH",
	"JAVA_HOME", "GRADLE_USER_HOME",
}
