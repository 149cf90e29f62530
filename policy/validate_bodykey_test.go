package policy_test

import (
	"fmt"
	"testing"

	"github.com/itda-go/itda/policy"
	"github.com/itda-go/itda/types"
)

func TestAKeyInTheBodyStaysInTheBodyOfAChange(t *testing.T) {
	const definition = `
site: {name: s, base_url: "https://s.test"}
auth: [{name: item, kind: body, key: token, value_from: "store:s/token"}]
operations: [{name: sync, path: /sync, %s}]`
	const (
		token  = `{token: {const: "{{secret.token}}"}}`
		change = "method: POST, effect: write, "
	)
	for keys, isValid := range map[string]bool{
		change + "body: {form: " + token + "}":                                            true,
		change + "body: {json: " + token + `, json_template: {a: "{{token}}"}}`:           true,
		change + "query: " + token:                                                        false,
		change + "auth: item":                                                             false,
		change + `body: {form: {token: {const: "{{secret.other}}"}}}`:                     false,
		change + `body: {form: {a: {default: "{{secret.token}}"}}}`:                       false,
		change + "body: {form: " + token + `}, query: {a: {const: "{{token}}"}}`:          false,
		change + "body: {form: " + token + `}, base_url: "https://elsewhere.test"`:        false,
		"method: POST, effect: read, body: {form: " + token + "}":                         false,
		change + "body: {form: " + token + `}, form: {page: /sync/new, selector: "form"}`: false,
	} {
		_, err := policy.Load(fmt.Appendf(nil, definition, keys))
		if isValid != (err == nil) || err != nil && len(types.AsError(err).Issues) == 0 {
			t.Errorf("%s: %v", keys, err)
		}
	}
}
