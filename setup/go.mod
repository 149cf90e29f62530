module github.com/itda-go/itda/setup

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

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/getkin/kin-openapi v0.153.0 // indirect
	github.com/vektah/gqlparser/v2 v2.5.67 // indirect
)

replace github.com/itda-go/itda/browser => ../browser
