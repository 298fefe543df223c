package typescript

// This file sorts the arguments that a script gives a tool. One that is not listed here may do
// anything, so the script is then run as it is.

import (
	"path"
	"slices"
	"strings"

	"ripple/engine/internal/base/lazy"
	"ripple/engine/internal/lang"
)

// options lists a tool's, parted by spaces. A name that ends in "=" takes a value, one that ends
// in "..." takes all up to the next option, and "*" stands for the rest of a name.
type options struct {
	kept string // the tests may need these

	// dropped are those that keep a tool from ending, let it pass without running or comparing all of
	// a file's tests, judge a part of the tests by their coverage, or only change what is printed.
	dropped string
}

var jestOptions = options{
	kept: `--config= -c= --rootDir= --roots... --projects... --env= --testEnvironment=
		--testEnvironmentOptions= --preset= --setupFiles... --setupFilesAfterEnv... --globalSetup=
		--globalTeardown= --testRegex... --testMatch... --testRunner= --testTimeout= --transform=
		--transformIgnorePatterns... --moduleNameMapper= --modulePaths... --maxWorkers= -w=
		--workerIdleMemoryLimit= --maxConcurrency= --runInBand -i --ci --forceExit --detectOpenHandles
		--cache --cacheDirectory= --watchman --verbose --silent --color --colors --logHeapUsage
		--noStackTrace --expand -e --clearMocks --resetMocks --restoreMocks --resetModules
		--errorOnDeprecated --randomize --seed= --reporters...`,
	dropped: `--watch --watchAll --passWithNoTests --updateSnapshot -u --onlyChanged -o --onlyFailures -f
		--lastCommit --changedSince= --shard= --testNamePattern= -t= --testPathPattern...
		--testPathPatterns... --selectProjects... --bail -b --notify --coverage --collectCoverage
		--collectCoverageFrom= --coverageDirectory= --coverageProvider= --coverageReporters...
		--coverageThreshold=`,
}

var vitestOptions = options{
	kept: `--config= -c= --root= -r= --dir= --mode= --environment= --dom --globals --pool= --poolOptions.*=
		--threads --isolate --fileParallelism --maxWorkers= --minWorkers= --maxConcurrency= --testTimeout=
		--hookTimeout= --retry= --reporter= --outputFile= --color --cache --logHeapUsage`,
	dropped: `run watch dev --run --watch -w --ui --open --passWithNoTests --update -u --shard= --testNamePattern=
		-t= --project= --bail= --silent --coverage --coverage.enabled --coverage.all --coverage.*=`,
}

var mochaOptions = options{
	kept: `--config= --package= --opts= --require= -r= --import= --loader= --file= --ui= -u= --extension=
		--ignore= --exclude= --reporter= -R= --reporter-option= --reporter-options= -O= --timeout=
		--timeouts= -t= --slow= -s= --retries= --jobs= -j= --parallel -p --node-option= -n= --global=
		--globals= --check-leaks --exit --delay --async-only -A --allow-uncaught --forbid-only
		--forbid-pending --fail-zero --bail -b --sort -S --color --colors -c -C --diff --inline-diffs
		--full-trace --enable-source-maps --expose-gc --trace-warnings --throw-deprecation`,
	dropped: `--watch -w --watch-files= --watch-ignore= --watch-extensions= --inspect --inspect-brk --dry-run
		--pass-on-failing-test-suite --grep= -g= --fgrep= -f= --invert -i`,
}

var nodeOptions = options{
	kept: `--test --require= -r= --import= --loader= --experimental-loader= --conditions= -C= --env-file=
		--env-file-if-exists= --tsconfig= --experimental-strip-types --experimental-transform-types
		--experimental-vm-modules --experimental-test-module-mocks --experimental-test-snapshots
		--experimental-sqlite --enable-source-maps --expose-gc --warnings --deprecation --trace-warnings
		--disable-warning= --max-old-space-size= --test-concurrency= --test-timeout= --test-force-exit
		--test-reporter= --test-reporter-destination=`,
	dropped: `--watch --inspect-brk --test-only --test-name-pattern= --test-skip-pattern= --test-shard=
		--test-update-snapshots --experimental-test-coverage --test-coverage-*=`,
}

var playwrightOptions = options{
	kept: `--config= -c= --project... --browser= --workers= -j= --retries= --timeout= --global-timeout=
		--reporter= --trace= --output= --tsconfig= --headed --quiet --forbid-only --fully-parallel
		--max-failures= -x`,
	dropped: `--ui --debug --pass-with-no-tests --update-snapshots -u --last-failed --shard= --grep= -g=
		--grep-invert=`,
}

var avaOptions = options{
	kept: `--config= --serial -s --concurrency= -c= --timeout= -T= --verbose -v --tap -t --fail-fast
		--node-arguments=`,
	dropped: `--watch -w --update-snapshots -u --match= -m=`,
}

var jasmineOptions = options{
	kept:    `--config= --require= --helper= --reporter= --random --seed= --parallel= --color --fail-fast`,
	dropped: `--filter=`,
}

var tapOptions = options{
	kept:    `--reporter= -R= --timeout= -t= --jobs= -j= --node-arg= --ts --bail -b --color`,
	dropped: `--watch -w --grep= -g= --only -O --snapshot`,
}

var tapeOptions = options{kept: `--require= -r=`}

var bunOptions = options{
	kept:    `--preload= --timeout= --env-file= --bail`,
	dropped: `--watch --coverage --coverage-*= --update-snapshots -u --test-name-pattern= -t= --only`,
}

var denoOptions = options{
	kept: `-A --allow-* --deny-* --unstable --unstable-* --config= -c= --import-map= --check --parallel --doc
		--quiet -q`,
	dropped: `--watch --coverage --filter= --permit-no-files`,
}

// A role is what becomes of an argument when a tool is given other files.
type role int

const (
	unknown role = iota
	kept
	dropped
	place // it chooses files of tests
)

// An argument is a word that stands alone, or an option with its values.
type argument struct {
	words []word
	role  role
}

// find returns an option's role, and the end of its entry: "", "=" or "...".
func (o options) find(name string) (role, string) {
	// The tools take "--max-workers" for "--maxWorkers", and "--no-cache" as well as "--cache".
	fold := func(name string) string {
		if long, ok := strings.CutPrefix(name, "--"); ok {
			return "--" + strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(long, "no-"), "-", ""))
		}
		return name
	}
	for _, role := range []role{kept, dropped} {
		list := o.kept
		if role == dropped {
			list = o.dropped
		}
		for entry := range strings.FieldsSeq(list) {
			pattern := strings.TrimRight(entry, "=.")
			if ok, _ := path.Match(fold(pattern), fold(name)); ok && strings.HasPrefix(name, "--no-") {
				return role, ""
			} else if ok {
				return role, entry[len(pattern):]
			}
		}
	}
	return unknown, ""
}

// switchValue matches what may follow an option that needs no value, as in "--bail 1".
var switchValue = lazy.Regexp(`^(?:true|false|\d+)$`)

// next returns the argument with which some words start.
func (o options) next(words []word) argument {
	name, _, hasValue := strings.Cut(words[0].text, "=")
	role, takes := o.find(name)
	values := 0 // the words before the next option
	for values+1 < len(words) && !strings.HasPrefix(words[values+1].text, "-") {
		values++
	}
	switch {
	case hasValue || values == 0 || !strings.HasPrefix(name, "-"):
		values = 0
	case takes == "...":
	case takes == "=" || role == unknown || switchValue().MatchString(words[1].text):
		values = 1
	default:
		values = 0
	}
	return argument{words[:1+values], role}
}

// words returns those of the invocation's arguments that have any of some roles.
func (call *invocation) words(p *lang.Project, roles ...role) (words []word) {
	key := strings.Join(append([]string{call.folder, call.tool.name}, raw(call.arguments)...), "\x00")
	for _, a := range lang.Once(p, key, func() []argument { return call.sortArguments(p) }) {
		if slices.Contains(roles, a.role) {
			words = append(words, a.words...)
		}
	}
	return words
}

func (call *invocation) sortArguments(p *lang.Project) (sorted []argument) {
	for words := call.arguments; len(words) > 0; {
		a := call.tool.options.next(words)
		switch first := a.words[0].text; {
		case slices.ContainsFunc(a.words, func(w word) bool { return w.computed }) && a.role != dropped:
			a.role = unknown
		case first == "--recursive":
			a = argument{words[:1], place}
		case a.role == unknown && !strings.HasPrefix(first, "-") && call.isPlace(p, first):
			a.role = place
		}
		sorted = append(sorted, a)
		words = words[len(a.words):]
	}
	return sorted
}
