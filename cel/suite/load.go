package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"go.yaml.in/yaml/v3"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

var (
	fileKeys       = []string{"given", "base", "cleanup", "cases", "excuses", "anchors"}
	excuseKeys     = []string{"rule", "change", "reason"}
	caseKeys       = []string{"name", "given", "steps"}
	verbKeys       = []string{"create", "update", "status", "delete"}
	stepKeys       = append(slices.Clone(verbKeys), "object", "jsonPatch", "subresource", "as", "dryRun", "refused", "warnings", "stored")
	deleteKeys     = []string{"propagationPolicy"}
	refusalKeys    = []string{"field", "message"}
	userKeys       = []string{"user", "groups", "can"}
	permissionKeys = []string{"apiGroups", "resources", "verbs", "resourceNames", "namespace"}
)

// Load reads case files, and the .yaml and .yml files under directories. It
// passes over hidden directories, Kubernetes manifests and explorations, so
// those may lie beside the cases. Finding no case is an error.
func Load(paths ...string) ([]*File, error) {
	var files []*File
	var errs []error
	for _, root := range paths {
		names, err := yamlFiles(root)
		errs = append(errs, err)
		for _, name := range names {
			errs = append(errs, decodeDocuments(name, func(d *decoder, node *yaml.Node) {
				if !d.isOtherDocument(node) {
					files = append(files, d.file(node))
				}
			}))
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("no cases in %s", strings.Join(paths, ", "))
	}
	return files, nil
}

func yamlFiles(root string) ([]string, error) {
	if info, err := os.Stat(root); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{root}, nil
	}
	var names []string
	// The trailing separator makes WalkDir follow a root that is a link.
	root += string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return filepath.SkipDir
		}
		if ext := filepath.Ext(path); err == nil && !entry.IsDir() && (ext == ".yaml" || ext == ".yml") {
			names = append(names, path)
		}
		return err
	})
	return names, err
}

func (d *decoder) isOtherDocument(node *yaml.Node) bool {
	entries := d.entries(node, "a case file")
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.name == name })
	}
	return !has("cases") && (has("apiVersion") && has("kind") || has("start") && has("fields"))
}

func (d *decoder) file(node *yaml.Node) *File {
	fields := d.fields(node, "a case file", fileKeys...)
	d.require(node, "a case file", fields, "base", "cases")
	base := d.object(fields["base"], "base")
	if d.err != nil {
		return nil
	}
	shared := Fixture{
		Given:       d.objects(fields["given"], "given"),
		Cleanup:     d.mapping(fields["cleanup"], "cleanup"),
		CleanupKind: identify(base).kind,
	}

	file := &File{Path: d.path}
	lines := map[string]int{}
	for _, item := range d.list(fields["cases"], "cases") {
		c := d.testCase(item, base, shared)
		if line, taken := lines[c.Name]; taken {
			d.failf(item, "the case at line %d is also named %q", line, c.Name)
		}
		lines[c.Name] = c.Line
		file.Cases = append(file.Cases, c)
	}
	if len(file.Cases) == 0 {
		d.failf(fields["cases"], "cases is empty")
	}
	for _, item := range d.list(fields["excuses"], "excuses") {
		file.Excuses = append(file.Excuses, d.excuse(item))
	}
	return file
}

func (d *decoder) excuse(node *yaml.Node) *Excuse {
	fields := d.fields(node, "an excuse", excuseKeys...)
	excuse := &Excuse{d.position(node), d.text(fields["rule"], "rule"), d.text(fields["change"], "change"), d.text(fields["reason"], "reason")}
	if excuse.Rule == "" || excuse.Change == "" || excuse.Reason == "" {
		d.failf(node, "an excuse needs a rule, a change and a reason")
	}
	return excuse
}

func (d *decoder) testCase(node *yaml.Node, base *unstructured.Unstructured, fixture Fixture) *Case {
	fields := d.fields(node, "a case", slices.Concat(caseKeys, stepKeys)...)
	d.require(node, "a case", fields, "name")
	fixture.Given = overlay(fixture.Given, d.objects(fields["given"], "given"))
	c := &Case{Position: d.position(node), Name: d.text(fields["name"], "name"), base: base, fixture: fixture}

	if fields["steps"] == nil {
		c.steps = []step{d.step(node, fields)}
		return c
	}
	for _, key := range stepKeys {
		if fields[key] != nil {
			d.failf(fields[key], "%q belongs inside a step, since this case has steps", key)
		}
	}
	for _, item := range d.list(fields["steps"], "steps") {
		c.steps = append(c.steps, d.step(item, d.fields(item, "a step", stepKeys...)))
	}
	if len(c.steps) == 0 {
		d.failf(fields["steps"], "steps is empty")
	}
	return c
}

// overlay adds a case's objects to its file's, and puts namespaces first.
func overlay(shared, own []*unstructured.Unstructured) []*unstructured.Unstructured {
	all := slices.Clone(shared)
	for _, object := range own {
		if i := slices.IndexFunc(all, func(o *unstructured.Unstructured) bool { return identify(o) == identify(object) }); i >= 0 {
			all[i] = object
		} else {
			all = append(all, object)
		}
	}
	var namespaces, others []*unstructured.Unstructured
	for _, object := range all {
		if identify(object).kind == namespaceKind {
			namespaces = append(namespaces, object)
		} else {
			others = append(others, object)
		}
	}
	return append(namespaces, others...)
}

func (d *decoder) step(node *yaml.Node, fields map[string]*yaml.Node) step {
	verbs := slices.DeleteFunc(slices.Clone(verbKeys), func(key string) bool { return fields[key] == nil })
	if len(verbs) != 1 {
		d.failf(node, "a write needs exactly one of %s", strings.Join(verbKeys, ", "))
		return step{}
	}
	key := verbs[0]
	s := step{
		Position:    d.position(node),
		verb:        Verb(key),
		subresource: d.text(fields["subresource"], "subresource"),
		object:      d.object(fields["object"], "object"),
		mergePatch:  d.mapping(fields[key], key),
		jsonPatch:   d.jsonPatch(fields["jsonPatch"]),
		as:          d.user(fields["as"]),
		dryRun:      d.flag(fields["dryRun"], "dryRun"),
		want:        d.expectation(fields),
	}
	if s.subresource != "" && (s.verb != Update || s.subresource != "status" && s.subresource != "finalize") {
		d.failf(fields["subresource"], "subresource must be status or finalize, and goes with update")
	}
	if key == "status" {
		s.verb, s.subresource = Update, "status"
	}
	if s.verb == Delete {
		s.mergePatch, s.propagation = nil, d.propagation(fields[key])
		if s.jsonPatch != nil || s.want.stored != nil {
			d.failf(node, "a delete takes neither jsonPatch nor stored")
		}
	}
	return s
}

func (d *decoder) propagation(options *yaml.Node) *metav1.DeletionPropagation {
	node := d.fields(options, "delete", deleteKeys...)["propagationPolicy"]
	if node == nil {
		return nil
	}
	policy := metav1.DeletionPropagation(d.text(node, "propagationPolicy"))
	if policy != metav1.DeletePropagationForeground && policy != metav1.DeletePropagationBackground && policy != metav1.DeletePropagationOrphan {
		d.failf(node, "propagationPolicy must be Foreground, Background or Orphan")
	}
	return &policy
}

func (d *decoder) expectation(fields map[string]*yaml.Node) expectation {
	want := expectation{
		warnings: d.texts(fields["warnings"], "warnings"),
		stored:   d.mapping(fields["stored"], "stored"),
	}
	want.noWarnings = fields["warnings"] != nil && len(want.warnings) == 0
	refused := fields["refused"]
	if refused == nil {
		return want
	}
	for _, item := range oneOrMany(refused) {
		if resolve(item).Kind != yaml.MappingNode {
			d.failf(item, "refused must give the reason, such as {message: a part of it}")
		}
		refusal := d.fields(item, "refused", refusalKeys...)
		cause := Cause{Field: d.text(refusal["field"], "field"), Message: d.text(refusal["message"], "message")}
		if cause == (Cause{}) {
			d.failf(item, "refused needs a message or a field, or any refusal would pass")
		}
		want.refusals = append(want.refusals, cause)
	}
	if len(want.refusals) == 0 {
		d.failf(refused, "refused is empty; leave it out if the write is admitted")
	}
	if want.stored != nil {
		d.failf(fields["stored"], "a refused write stores nothing")
	}
	return want
}

func (d *decoder) jsonPatch(node *yaml.Node) jsonpatch.Patch {
	if len(d.list(node, "jsonPatch")) == 0 {
		return nil
	}
	var patch jsonpatch.Patch
	text, err := json.Marshal(d.value(node))
	if err == nil {
		patch, err = jsonpatch.DecodePatch(text)
	}
	if err != nil {
		d.failf(node, "jsonPatch: %v", err)
	}
	return patch
}

func (d *decoder) user(node *yaml.Node) *User {
	if node == nil {
		return nil
	}
	fields := d.fields(node, "as", userKeys...)
	user := &User{Name: d.text(fields["user"], "user"), Groups: d.texts(fields["groups"], "groups")}
	if user.Name == "" {
		d.failf(node, `as needs "user"`)
	}
	for _, item := range d.list(fields["can"], "can") {
		rule := d.fields(item, "an item of can", permissionKeys...)
		d.require(item, "an item of can", rule, "apiGroups", "resources", "verbs")
		user.Can = append(user.Can, Permission{
			Namespace: d.text(rule["namespace"], "namespace"),
			PolicyRule: rbacv1.PolicyRule{
				APIGroups:     d.texts(rule["apiGroups"], "apiGroups"),
				Resources:     d.texts(rule["resources"], "resources"),
				Verbs:         d.texts(rule["verbs"], "verbs"),
				ResourceNames: d.texts(rule["resourceNames"], "resourceNames"),
			},
		})
	}
	return user
}
