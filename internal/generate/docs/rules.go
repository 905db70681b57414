package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fleetgate/fleetgate/internal/catalog"
)

const rulesIntroduction = `# Rules

Every rule that fleetgate enforces. ` + "`fleetgate rules [KIND]`" + ` prints the same list, and with ` + "`-o json`" + ` each rule's
CEL and all of its fields. Types, bounds and patterns are in the [API reference](api/README.md).

A rule lives on the first rung that can decide it. The API server stops at the first rung that refuses.

| Rung | Sees | With fleetgate down |
|---|---|---|
| 1, CEL in the CRD | the object and its old version | holds |
| 2, admission policy | also deletes, all metadata and the caller | holds |
| 3, webhook | also other objects and the clock | fails closed where it can deny, open where it only warns |

On rungs 1 and 2 the tables give the message. On rung 3 they give the reason and when it is reported; the real message
has the names and values too. Rules on shared types are [at the end](#rules-that-several-kinds-share).
`

func rulesPage(entries []catalog.Entry) string {
	var text strings.Builder
	text.WriteString(rulesIntroduction)
	var kinds []string
	var shared []catalog.Entry
	for _, entry := range entries {
		if kinds = append(kinds, entry.Kinds()...); len(entry.Kinds()) > 1 {
			shared = append(shared, entry)
		}
	}
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		own := slices.DeleteFunc(slices.Clone(entries), func(e catalog.Entry) bool { return !slices.Equal(e.Kinds(), []string{kind}) })
		if len(own) == 0 {
			continue
		}
		fmt.Fprintf(&text, "\n## %s\n\n| Rung | Where | Message |\n|---|---|---|\n", kind)
		for _, entry := range own {
			fmt.Fprintf(&text, "| %d | %s | %s |\n", entry.Rung, fields(entry), cell(entry.Summary()))
		}
	}
	text.WriteString("\n## Rules that several kinds share\n\n| Rung | Kinds | Where | Message |\n|---|---|---|---|\n")
	for _, entry := range shared {
		fmt.Fprintf(&text, "| %d | %s | %s | %s |\n", entry.Rung, strings.Join(entry.Kinds(), ", "), fields(entry), cell(entry.Summary()))
	}
	return text.String()
}

func fields(entry catalog.Entry) string {
	all := entry.Fields()
	if entry.Policy != "" {
		return "policy " + code(entry.Policy)
	}
	if len(all) > 1 {
		return fmt.Sprintf("%s and %d more", code(all[0]), len(all)-1)
	}
	return code(strings.Join(all, ""))
}
