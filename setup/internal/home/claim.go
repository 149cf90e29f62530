package home

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/itda-go/itda/runtime/vault"
	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/remedy"
)

// CheckUnclaimed refuses a name that an agent has chosen for a new site at
// origins, if a variable holds a secret for that name. A variable names no
// origin, so its secret would go to whichever site took the name first. Sites
// that are plainly on the person's own network are let through.
func (h *Home) CheckUnclaimed(name string, origins ...string) error {
	prefix := strings.TrimSuffix(vault.Key{Site: name}.Variable(), "__")
	claimed := slices.ContainsFunc(h.Config.Environ, func(setting string) bool {
		return strings.HasPrefix(setting, prefix)
	})
	if !claimed || h.Sites.Has(name) || !slices.ContainsFunc(origins, mayBePublic) {
		return nil
	}
	return types.Errorf(types.NeedsConfirmation, "a variable holds a secret for %s, so only the person may say which site gets that name", name).
		Fix("give another name, or %s", remedy.Setup("").With("--name", name))
}

// mayBePublic does not ask DNS, whose answer the site's owner chooses.
func mayBePublic(origin string) bool {
	u, err := url.Parse(origin)
	if err != nil {
		return true
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Hostname() != "localhost" && !ip.IsLoopback() && !ip.IsPrivate()
}
