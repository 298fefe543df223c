package report

import (
	"fmt"
	"path"
	"strings"

	"ripple/engine/internal/base/prose"
)

// Mermaid draws the report as a flowchart, with arrows from user to used.
func (r *Impact) Mermaid() string {
	var b strings.Builder
	b.WriteString("flowchart RL\n")
	nodes := map[string]string{}
	node := func(id, class string) string {
		if nodes[id] == "" {
			nodes[id] = fmt.Sprintf("n%d", len(nodes))
			file := strings.TrimSuffix(id, ":"+shortName(id))
			fmt.Fprintf(&b, "  %s[\"<b>%s</b><br>%s\"]:::%s\n",
				nodes[id], prose.Mermaid(shortName(id)), prose.Mermaid(path.Base(file)), class)
		}
		return nodes[id]
	}
	for _, id := range r.Symbols {
		node(id, "changed")
	}
	for _, e := range r.Impacted {
		switch {
		case e.Test:
			node(e.ID, "test")
		case e.Depth == 1 && e.Role != "callee" && !e.Foreign:
			node(e.ID, "near")
		default:
			node(e.ID, "far")
		}
	}
	for _, e := range r.eachLink() {
		from := node(e.ID, "far")
		to := node(e.Via, "far")
		arrow := "-->"
		switch {
		case e.Role == "callee":
			from, to = to, from
		case e.Role == "implementation":
			arrow = "-. implementation .-"
		case e.Through != "":
			arrow = `-. "` + prose.Mermaid(shortName(e.Through)) + `" .->`
		case e.Use != "":
			arrow = "-- " + e.Use + " -->"
		}
		fmt.Fprintf(&b, "  %s %s %s\n", from, arrow, to)
	}
	fmt.Fprintf(&b, "  summary[\"%s<br>%s\"]:::summary\n",
		prose.Mermaid(r.summary()), prose.Mermaid(r.Coverage.Line()))
	b.WriteString("  classDef changed fill:#ffd7d5,stroke:#cf222e,color:#000\n" +
		"  classDef near fill:#fff1c2,stroke:#9a6700,color:#000\n" +
		"  classDef far fill:#f6f8fa,stroke:#8c959f,color:#000\n" +
		"  classDef test fill:#d2f4dc,stroke:#1a7f37,color:#000\n" +
		"  classDef summary fill:none,stroke:none\n")
	return b.String()
}
