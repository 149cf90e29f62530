package form_test

import "testing"

func TestWhatScriptsDoToAForm(t *testing.T) {
	const (
		name   = `<form method=post action=/><input name=name value=Pier>`
		chosen = `<select name=groups multiple><option selected>crew<option>staff</select>`
	)
	for _, c := range []struct {
		name, plain, drawn string
		gains              bool
		sent               string // "" if it is refused
	}{
		{"nothing", chosen, chosen, false, "name=Pier&groups=crew"},
		{"they note the window's width", "", `<input type=hidden name=w value=800>`, false, "name=Pier&w=800"},
		{"they add a row", "", `<input type=hidden name="tags[]" value=7>`, true, "name=Pier&tags%5B%5D=7"},
		{"they fill in a text", `<input name=owner>`, `<input name=owner value=Li>`, true, "name=Pier&owner=Li"},
		{"they make two boxes of a list", chosen, `<select name=groups_old multiple><option>staff</select>
			<select name=groups multiple><option>crew</select>`, false, "name=Pier&groups=crew"},
		{"they switch a field off", `<input name=port value=80>`, `<input name=port value=80 disabled>`, false, "name=Pier"},
		{"they take a field away", `<input name=port value=80>`, "", false, ""},
		{"they take a list's choices away", chosen, `<select name=groups multiple><option>staff</select>`, false, ""},
	} {
		plain, drawn := first(t, name+c.plain), first(t, name+c.drawn)
		if got := plain.GainsIn(drawn); got != c.gains {
			t.Errorf("%s: it gains: %v", c.name, got)
		}
		sent := ""
		if kept, err := plain.KeptIn(drawn); err == nil {
			sent, _ = send(kept, `{}`, "")
			sent = sent[len("POST / "):]
		}
		if sent != c.sent {
			t.Errorf("%s: sent %q, want %q", c.name, sent, c.sent)
		}
	}
}
