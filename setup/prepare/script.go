package prepare

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/setup/internal/route"
	"github.com/itda-go/itda/types/text"
)

var (
	scriptAddress = text.Pattern("[\"'`](?:\\$\\{[\\w.]+\\})?((?:https?://|/)[\\w/{}$.:@?=&%-]{2,200})[\"'`](\\s*\\+)?")
	callBefore    = text.Pattern(`(?i)(?:\.|\.open\(["'])(get|post|put|patch|delete)(?:\(|["'],)\s*$|\bfetch\(\s*$`)
	optionAfter   = text.Pattern(`(?i)^[^;)]{0,120}?\b(?:method|type)["']?\s*:\s*["']` + methods)
)

// calledWith returns the method of the request that code makes for the address
// quoted at code[from:to], or "" if it is not plainly a request.
func calledWith(code string, from, to int) string {
	from = max(from, 0)
	before := callBefore().FindStringSubmatch(code[max(from-24, 0):from])
	if after := optionAfter().FindStringSubmatch(code[to:min(to+160, len(code))]); after != nil {
		return strings.ToUpper(after[1])
	} else if before != nil {
		return strings.ToUpper(cmp.Or(before[1], "GET"))
	}
	return ""
}

// scriptMentions returns the requests that a program names.
func scriptMentions(code string) []*mention {
	var found []*mention
	for _, at := range scriptAddress().FindAllStringSubmatchIndex(code, 20*maxMentions) {
		written, method := code[at[2]:at[3]], calledWith(code, at[0], at[1])
		if at[4] >= 0 && strings.HasSuffix(written, "/") { // "/items/" + id
			written += "{id}"
		}
		if _, p, _ := splitAddress(written); !strings.HasPrefix(written, "//") && (method != "" || looksLikeAPI(p)) {
			found = append(found, &mention{method: cmp.Or(method, "GET"), address: written, doubt: route.Sampled})
		}
	}
	return first(found, maxMentions)
}
