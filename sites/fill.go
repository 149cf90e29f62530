package sites

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/itda-go/itda/types"
	"github.com/itda-go/itda/types/address"
	"github.com/itda-go/itda/types/spec"
	"github.com/itda-go/itda/types/text"
)

const maxTitle = 120

// Fill returns the definition of a site that runs the named software or [Edition].
// The site's secrets follow its Name, and its Title defaults to the software's.
//
// Its BaseURL is where the software is installed: for MediaWiki, the folder of
// api.php. For WordPress it may also be the API's own address as the site gives
// it, which ends in /wp-json or, without pretty links, in ?rest_route=/.
func Fill(software string, site spec.Site) ([]byte, error) {
	template, err := read("software", "template", software, slices.Concat(templates, cloudEditions))
	if err != nil {
		return nil, err
	}
	base, err := address.Parse(site.BaseURL)
	if err != nil {
		return nil, err
	}
	if software == "wordpress" {
		template = fitWordPress(template, base)
	}
	site.BaseURL, site.Title = base.String(), cmp.Or(text.Line(site.Title, maxTitle), Title(software))
	return place(template, software, site)
}

// place puts site in the place of the one that definition calls name.
func place(definition, name string, site spec.Site) ([]byte, error) {
	if !spec.IsID(site.Name) {
		return nil, types.Errorf(types.BadRequest, "%q cannot name a site", text.Line(site.Name, 80)).
			Fix("start with a lower-case letter, and use only a-z, 0-9 and -")
	}
	base, err := address.Parse(site.BaseURL)
	if err != nil {
		return nil, err
	}
	if base.RawQuery != "" {
		return nil, types.Errorf(types.BadURL, "the base address has a query").Fix("leave out the ? and what follows it")
	}
	site.BaseURL = strings.TrimRight(address.Bare(base), "/")
	definition = strings.ReplaceAll(definition, "store:"+name+"/", "store:"+site.Name+"/")
	head, rest, _ := strings.Cut(definition, "\nsite:\n")
	_, tail, _ := strings.Cut(rest, "\n\n")
	return []byte(head + "\n" + string((&spec.Spec{Site: site}).YAML()) + "\n" + tail), nil
}

// fitWordPress points the routes at the API's address, and trims that address
// to the site's root, where the uploads are.
func fitWordPress(template string, api *url.URL) string {
	route, inQuery := strings.TrimRight(api.Path, "/"), api.Query().Has("rest_route")
	root := strings.TrimSuffix(strings.TrimSuffix(route, "/wp-json"), "/index.php")
	api.Path, api.RawPath, api.RawQuery = root, "", ""
	if !inQuery {
		return strings.ReplaceAll(template, "path: /wp-json", "path: "+cmp.Or(route[len(root):], "/wp-json"))
	}
	// In the template, each route's query comes right after its path.
	routed := regexp.MustCompile(`path: /wp-json(\S+)\n    query:\n`).
		ReplaceAllString(template, "path: /index.php\n    query:\n      rest_route: {const: \"$1\"}\n")
	return strings.ReplaceAll(routed, `/{id}"`, `/{{id}}"`)
}
