//go:build linux

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A job is done in the cheapest way that each server offers. Playwright MCP's is
// mostly a script that runs in the page, which costs far less than clicking.
type job struct {
	name string
	// These return the answer from which the agent learns what it wanted to know.
	withItda, withPlaywright func(*agent) answer
	isDone                   func(site *tracker, read string) bool
}

// wholeJobs gives each server a site of its own, and both are running before the first job.
func (b *bench) wholeJobs() {
	ours, theirs := b.serveTracker(), b.serveTracker()
	h := b.newHome(b.serve(0), usualActions)
	h.with("add", "-").run(fmt.Sprintf(trackerDefinition, ours.address))
	itda, peer := b.connect(h.with("mcp", "--approve-in-client")), b.playwright()
	(&agent{server: peer, site: theirs}).look("/issues/1") // starts the browser
	for _, j := range []job{countByLabel(), answerFromEnd(), mendTypo(), closeStale(), readAttachment()} {
		do := func(a *agent, way func(*agent) answer) cost {
			time.Sleep(spacing)
			check(b.ctx.Err())
			if read := way(a).text(); !j.isDone(a.site, read) {
				panic(fmt.Errorf("%s did not get %q done; it ended with: %.500s", a.server.server, j.name, read))
			}
			return a.cost
		}
		b.jobs = append(b.jobs, jobRow{
			job:  j.name,
			itda: do(&agent{server: itda, site: ours}, j.withItda),
			peer: do(&agent{server: peer, site: theirs}, j.withPlaywright),
		})
	}
}

func countByLabel() job {
	return job{
		name: fmt.Sprintf("Count %d issues by label, over %d pages", issueCount, issueCount/issuesPerPage),
		withItda: func(a *agent) answer {
			const count = "[.items[].label] | group_by(.) | map({(.[0]): length}) | add"
			return a.call("tracker_list_issues", arguments{"pages": 50, "jq": count})
		},
		withPlaywright: func(a *agent) answer {
			a.look("/issues")
			return a.evaluate(`async () => {
const counts = {};
for (let page = document; ; ) {
 for (const row of page.querySelectorAll('tbody tr')) {
  const label = row.cells[2].textContent;
  counts[label] = (counts[label] ?? 0) + 1;
 }
 const next = [...page.links].find(a => a.text == 'Next');
 if (!next) return counts;
 page = new DOMParser().parseFromString(await (await fetch(next.href)).text(), 'text/html');
}}`)
		},
		isDone: func(_ *tracker, read string) bool {
			counts := map[string]int{}
			for _, i := range seedIssues() {
				counts[i.Label]++
			}
			for label, n := range counts {
				if !regexp.MustCompile(fmt.Sprintf(`"%s": ?%d\b`, label, n)).MatchString(read) {
					return false
				}
			}
			return true
		},
	}
}

func answerFromEnd() job {
	return job{
		name:     "Answer from the end of a 60 KB page",
		withItda: func(a *agent) answer { return a.call("tracker_get_handbook", arguments{"find": "fuel dock"}) },
		withPlaywright: func(a *agent) answer {
			a.navigate("/handbook")
			return a.call("browser_find", arguments{"text": "fuel dock"})
		},
		isDone: func(_ *tracker, read string) bool { return strings.Contains(read, gateCode) },
	}
}

func mendTypo() job {
	return job{
		name: "Find and mend one typo in it",
		withItda: func(a *agent) answer {
			read := a.call("tracker_get_handbook", arguments{"find": typo})
			edit := arguments{"input": "text", "old": typo, "new": mended}
			a.change("tracker_update_handbook", arguments{"edits": []arguments{edit}})
			return read
		},
		withPlaywright: func(a *agent) answer {
			a.navigate("/handbook")
			read := a.call("browser_find", arguments{"text": typo})
			a.navigate("/handbook/edit")
			a.evaluate(fmt.Sprintf(`() => {
const text = document.querySelector('textarea');
text.value = text.value.replace('%s', '%s');
text.form.requestSubmit();
}`, typo, mended))
			return read
		},
		isDone: func(site *tracker, read string) bool {
			_, handbook := site.state()
			return strings.Contains(read, "north gate") && handbook == strings.Replace(seedHandbook(), typo, mended, 1)
		},
	}
}

func closeStale() job {
	return job{
		name: fmt.Sprintf("Close the %d issues that have a label", staleCount),
		withItda: func(a *agent) answer {
			read := a.call("tracker_list_issues", arguments{"label": "stale", "jq": "[.items[] | {id}]"})
			a.change("tracker_update_issue", arguments{"state": "closed", "each": decode[[]arguments](read).Data})
			return read
		},
		withPlaywright: func(a *agent) answer {
			a.look("/issues/1/edit")
			a.navigate("/issues?label=stale")
			return a.evaluate(`async () => {
const statuses = [];
for (const link of document.querySelectorAll('tbody a')) {
 const html = await (await fetch(link.href + '/edit')).text();
 const form = new DOMParser().parseFromString(html, 'text/html').forms[0];
 form.state.value = 'closed';
 statuses.push((await fetch(form.action, {method: 'POST', body: new URLSearchParams(new FormData(form))})).status);
}
return statuses.join();
}`)
		},
		isDone: func(site *tracker, _ string) bool {
			want := seedIssues()
			for i := range want {
				if want[i].Label == "stale" {
					want[i].State = "closed"
				}
			}
			issues, _ := site.state()
			return slices.Equal(issues, want)
		},
	}
}

func readAttachment() job {
	return job{
		name: "Read the CSV that is attached to an issue",
		withItda: func(a *agent) answer {
			issue := decode[struct{ Files []string }](a.call("tracker_get_issue", arguments{"id": "7"})).Data
			return a.call("tracker_get_file", arguments{"name": issue.Files[0], "text": true})
		},
		withPlaywright: func(a *agent) answer {
			a.look("/issues/7")
			return a.evaluate(`async () => (await fetch('/files/stock.csv')).text()`)
		},
		isDone: func(_ *tracker, read string) bool {
			return strings.Contains(read, strings.ReplaceAll(strings.TrimSpace(stockCSV()), "\n", `\n`))
		},
	}
}
