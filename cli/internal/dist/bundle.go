package main

import (
	"fmt"

	"github.com/itda-go/itda/types"
)

// A client that installs bundles has no terminal beside it, so approvals go to the page.
const manifest = `{
  "manifest_version": "0.3",
  "name": "itda",
  "version": %[1]q,
  "description": "Turns the websites you use into typed actions. Changes wait for your approval.",
  "author": {"name": "The itda authors"},
  "license": "Apache-2.0",
  "server": {
    "type": "binary",
    "entry_point": "server/%[2]s",
    "mcp_config": {"command": "${__dirname}/server/%[2]s", "args": ["mcp", "--approve-in-browser"]}
  },
  "tools_generated": true,
  "compatibility": {"platforms": [%[3]q]}
}
`

// bundle returns the members of an .mcpb file, which Claude Desktop installs with a click.
func (s system) bundle(program file) []file {
	platform := s.os
	if platform == "windows" {
		platform = "win32"
	}
	described := fmt.Appendf(nil, manifest, types.Version, program.name, platform)
	program.name = "server/" + program.name
	return []file{{"manifest.json", described, 0o644}, program}
}
