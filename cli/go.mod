module github.com/itda-go/itda/cli

go 1.26.0

require github.com/itda-go/itda/types v0.1.0

replace github.com/itda-go/itda/types => ../types

require github.com/itda-go/itda/policy v0.1.0

replace github.com/itda-go/itda/policy => ../policy

require github.com/itda-go/itda/kb v0.1.0

replace github.com/itda-go/itda/kb => ../kb

require github.com/itda-go/itda/sites v0.1.0

replace github.com/itda-go/itda/sites => ../sites

require github.com/itda-go/itda/net v0.1.0

replace github.com/itda-go/itda/net => ../net

require github.com/itda-go/itda/runtime v0.1.0

replace github.com/itda-go/itda/runtime => ../runtime

require github.com/itda-go/itda/browser v0.1.0

replace github.com/itda-go/itda/browser => ../browser

require github.com/itda-go/itda/setup v0.1.0

replace github.com/itda-go/itda/setup => ../setup

require (
	github.com/99designs/keyring v1.2.2
	github.com/creack/pty v1.1.24
	github.com/dustin/go-humanize v1.1.0
	github.com/getkin/kin-openapi v0.153.0
	github.com/go-rod/rod v0.116.2
	github.com/itda-go/itda/mcp v0.1.0
	github.com/modelcontextprotocol/go-sdk v1.8.0
	github.com/natefinch/atomic v1.0.1
	github.com/rivo/uniseg v0.4.7
	github.com/rodaine/table v1.4.1
	github.com/rogpeppe/go-internal v1.16.0
	github.com/urfave/cli/v3 v3.14.0
	github.com/vektah/gqlparser/v2 v2.5.67
	golang.org/x/crypto v0.60.0
	golang.org/x/term v0.49.0
)

replace github.com/itda-go/itda/mcp => ../mcp
