module github.com/itda-go/itda/setup

go 1.26.0

require (
	github.com/getkin/kin-openapi v0.135.0
	github.com/gofrs/flock v0.13.2
	github.com/google/go-cmp v0.7.0
	github.com/itda-go/itda/browser v0.2.0
	github.com/itda-go/itda/kb v0.2.0
	github.com/itda-go/itda/net v0.2.0
	github.com/itda-go/itda/policy v0.2.0
	github.com/itda-go/itda/runtime v0.2.0
	github.com/itda-go/itda/sites v0.2.0
	github.com/itda-go/itda/types v0.2.0
	github.com/natefinch/atomic v1.0.1
	github.com/temoto/robotstxt v1.1.2
	github.com/vektah/gqlparser/v2 v2.5.67
	golang.org/x/net v0.64.0
	golang.org/x/text v0.45.0
)

require (
	github.com/JohannesKaufmann/dom v0.3.1 // indirect
	github.com/JohannesKaufmann/html-to-markdown/v2 v2.5.2 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/icholy/digest v1.2.0 // indirect
	github.com/itchyny/gojq v0.12.21 // indirect
	github.com/itchyny/timefmt-go v0.1.9 // indirect
	github.com/ledongthuc/pdf v0.0.0-20260907135840-6c8c28e0e8a0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

require (
	al.essio.dev/pkg/shellescape v1.6.1 // indirect
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/andybalholm/cascadia v1.3.5 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/go-openapi/jsonpointer v0.22.5 // indirect
	github.com/go-openapi/swag/jsonname v0.25.5 // indirect
	github.com/go-rod/rod v0.116.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/josharian/intern v1.0.0 // indirect
	github.com/kr/pretty v0.3.1 // indirect
	github.com/mailru/easyjson v0.7.7 // indirect
	github.com/mattn/go-sqlite3 v1.14.53 // indirect
	github.com/mohae/deepcopy v0.0.0-20170929034955-c48cc78d4826 // indirect
	github.com/oasdiff/yaml v0.0.9 // indirect
	github.com/oasdiff/yaml3 v0.0.9 // indirect
	github.com/perimeterx/marshmallow v1.1.5 // indirect
	github.com/tdewolff/parse/v2 v2.25.0 // indirect
	github.com/woodsbury/decimal128 v1.3.0 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	golang.org/x/crypto v0.60.0 // indirect
	golang.org/x/oauth2 v0.38.0
	golang.org/x/sys v0.51.0
)

replace (
	github.com/itda-go/itda/browser => ../browser
	github.com/itda-go/itda/kb => ../kb
	github.com/itda-go/itda/net => ../net
	github.com/itda-go/itda/policy => ../policy
	github.com/itda-go/itda/runtime => ../runtime
	github.com/itda-go/itda/sites => ../sites
	github.com/itda-go/itda/types => ../types
)
