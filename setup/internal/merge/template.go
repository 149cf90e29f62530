package merge

import (
	"slices"

	"github.com/itda-go/itda/setup/internal/install"
	"github.com/itda-go/itda/setup/internal/splice"
	"github.com/itda-go/itda/types/spec"
)

// AddSettings gives merged the settings that its template has gained since it was
// installed, and returns a line for each. It replaces none that merged has, and
// no secret goes anywhere new.
func AddSettings(merged *install.Candidate, template *spec.Spec) (lines []string, err error) {
	want := *merged.Spec
	want.Auth = slices.Clone(want.Auth)
	for i := range want.Auth {
		have := &want.Auth[i]
		fresh := template.AuthOf(&spec.Operation{Auth: have.Name})
		if fresh != nil && takeNewForms(have, fresh) {
			lines = append(lines, "~ "+have.Name+" changed: it takes the site's key in another form too")
		}
	}
	yaml, err := splice.Update(merged.YAML, &want)
	if err != nil {
		return nil, err
	}
	if want.Defaults.UserAgent == "" && template.Defaults.UserAgent != "" {
		yaml = splice.SetUserAgent(yaml, template.Defaults.UserAgent)
		lines = append(lines, "+ user_agent added: requests name itda")
	}
	return lines, merged.Rewrite(yaml)
}

// takeNewForms lets a plain key also be what fresh takes. A stored key still works:
// a scheme sends one that is a whole header as it is.
func takeNewForms(have, fresh *spec.Auth) bool {
	isPlain := have.Scheme == "" && have.Prefix == "" && have.HeaderFor == nil
	hasMore := fresh.Scheme != "" || fresh.HeaderFor != nil
	if !isPlain || !hasMore || have.Kind != fresh.Kind || have.Header != fresh.Header {
		return false
	}
	have.Scheme, have.HeaderFor = fresh.Scheme, fresh.HeaderFor
	have.UserLabel, have.PasswordLabel = fresh.UserLabel, fresh.PasswordLabel
	return true
}
