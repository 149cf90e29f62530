module github.com/itda-go/itda/runtime

go 1.26.0

require (
	github.com/99designs/keyring v1.2.2
	github.com/gofrs/flock v0.13.2
	github.com/google/go-cmp v0.7.0
	github.com/itchyny/gojq v0.12.21
	github.com/itda-go/itda/net v0.2.0
	github.com/itda-go/itda/policy v0.2.0
	github.com/itda-go/itda/sites v0.2.0
	github.com/itda-go/itda/types v0.2.0
	github.com/ledongthuc/pdf v0.0.0-20260907135840-6c8c28e0e8a0
	github.com/natefinch/atomic v1.0.1
	github.com/tdewolff/parse/v2 v2.25.0
	golang.org/x/crypto v0.60.0
	golang.org/x/net v0.64.0
	golang.org/x/text v0.45.0
)

require (
	github.com/JohannesKaufmann/dom v0.3.1 // indirect
	github.com/JohannesKaufmann/html-to-markdown/v2 v2.5.2 // indirect
	github.com/aymanbagabas/go-udiff v0.4.2 // indirect
	github.com/itchyny/timefmt-go v0.1.9 // indirect
	golang.org/x/mod v0.43.0 // indirect
)

require (
	al.essio.dev/pkg/shellescape v1.6.1 // indirect
	github.com/99designs/go-keychain v0.0.0-20191008050251-8e49817e8af4 // indirect
	github.com/agnivade/levenshtein v1.2.2 // indirect
	github.com/andybalholm/cascadia v1.3.5 // indirect
	github.com/danieljoos/wincred v1.1.2 // indirect
	github.com/dvsekhvalnov/jose2go v1.5.0 // indirect
	github.com/go-json-experiment/json v1.27.2 // indirect
	github.com/goccy/go-yaml v1.19.2 // indirect
	github.com/godbus/dbus v0.0.0-20190726142602-4481cbc300e2 // indirect
	github.com/gsterjov/go-libsecret v0.0.0-20161001094733-a6f4afe4910c // indirect
	github.com/icholy/digest v1.2.0
	github.com/kr/text v0.2.0 // indirect
	github.com/mattn/go-sqlite3 v1.14.53 // indirect
	github.com/mtibben/percent v0.2.1 // indirect
	github.com/vektah/gqlparser/v2 v2.5.67 // indirect
	golang.org/x/oauth2 v0.38.0
	golang.org/x/sync v0.25.0
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/term v0.49.0 // indirect
	gopkg.in/check.v1 v1.0.0-20201130134442-10cb98267c6c // indirect
)

replace (
	github.com/itda-go/itda/net => ../net
	github.com/itda-go/itda/policy => ../policy
	github.com/itda-go/itda/sites => ../sites
	github.com/itda-go/itda/types => ../types
)
