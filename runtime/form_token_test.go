package runtime_test

import "testing"

func TestAFormWithoutATokenTakesThePages(t *testing.T) {
	const hidden = `<input type="hidden" name="csrf" value="` + formToken + `">`
	withMeta := func(token string) []string {
		return []string{hidden, `<meta name="csrf-token" content="` + token + `">`}
	}
	w := newWorld(t, assetActions, showAsset(withMeta("first")...))
	req := w.approved(updateAsset(inputs{"insured": false}))
	w.serve(showAsset(withMeta("second")...))
	equal(t, "the token", w.sent(req).header.Get("X-CSRF-Token"), "second")
}

func TestATokenMayHaveANewNameEachTime(t *testing.T) {
	w := newWorld(t, assetActions, showAsset(`name="csrf"`, `name="CSRF_206"`))
	req := w.approved(updateAsset(inputs{"insured": false}))
	w.serve(showAsset(`name="csrf"`, `name="CSRF_207"`))
	contains(t, "the body", w.sent(req).body, "CSRF_207="+formToken)
}

func TestAFormTakesTheTokenThatHtmxWouldAdd(t *testing.T) {
	const frame = `<body hx-headers='{"X-CSRFToken": "` + formToken + `", "X-HTTP-Method-Override": "DELETE"}'><form`
	w := newWorld(t, assetActions, showAsset("<form", frame))
	got := w.sent(w.approved(updateAsset(inputs{"insured": false})))
	equal(t, "the token", got.header.Get("X-CSRFToken"), formToken)
	equal(t, "another header", got.header.Get("X-HTTP-Method-Override"), "")
}
