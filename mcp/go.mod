module github.com/itda-go/itda/mcp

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

require (
	github.com/kljensen/snowball v0.10.0 // indirect
	github.com/modelcontextprotocol/go-sdk v1.8.0 // indirect
	github.com/natefinch/atomic v1.0.1 // indirect
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/tailscale/hujson v0.0.0-20260727124030-b80ff77dac4f // indirect
)

replace github.com/itda-go/itda/setup => ../setup
