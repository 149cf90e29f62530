package outcome

import (
	"cmp"
	"strings"

	"github.com/itda-go/itda/types/page/reading"
	"github.com/itda-go/itda/types/text"
)

var (
	goesBack  = text.Pattern(`history\.(?:back\s*\(|go\s*\(\s*-1)`)
	alertText = text.Pattern(`alert\s*\(\s*(?:"([^"]*)"|'([^']*)')`)
)

// judgeOnward reads a page that only sends the browser on, as older sites do in
// place of a redirect. After a failure they send it back to the form.
func (a *answerPage) judgeOnward() Verdict {
	if len(a.text) > shortAnswer {
		return Verdict{}
	}
	target := reading.Refresh(a.page)
	script := strings.Join(a.page.Scripts(), "\n")
	isAllScript := a.text == "" && len(script) <= shortAnswer
	if isAllScript {
		alert := ""
		if match := alertText().FindStringSubmatch(script); match != nil {
			alert = match[1] + match[2]
		}
		if goesBack().MatchString(script) || a.saysFailure(alert) {
			return doubt("its answer is only an alert, or a step back to the form", alert)
		}
		target = cmp.Or(target, reading.ScriptedMove(a.page))
	}
	if target == nil {
		return Verdict{}
	}
	return a.judgeAddress(target, nil)
}
