package engine

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"
)

// plainCompiler is shared by all that has no variables, since building one is slow.
var plainCompiler = sync.OnceValue(func() plugincel.ConditionCompiler { return plugincel.NewConditionCompiler(baseEnv()) })

func baseEnv() *environment.EnvSet {
	return environment.MustBaseEnvSet(environment.DefaultCompatibilityVersion())
}

type compiledPolicy struct {
	source   *admissionv1.ValidatingAdmissionPolicy
	compiler plugincel.ConditionCompiler
	err      error
	// faults are expressions that do not compile. The server reports each only when it runs.
	faults []error

	conditions            matchconditions.Matcher
	validations           plugincel.ConditionEvaluator
	messages, annotations plugincel.ConditionEvaluator
	// readsUser is indexed like the validations.
	readsUser      []bool
	readsNamespace bool
}

func compilePolicy(source *admissionv1.ValidatingAdmissionPolicy) *compiledPolicy {
	spec := source.Spec
	c := &compiledPolicy{source: source}
	if len(spec.Variables) == 0 {
		c.compiler = plainCompiler()
	} else {
		composited, err := plugincel.NewCompositedCompiler(baseEnv())
		if err != nil {
			c.err = err
			return c
		}
		for _, v := range spec.Variables {
			variable := &validating.Variable{Name: v.Name, Expression: v.Expression}
			if result := composited.CompileAndStoreVariable(variable, c.declarations(true), environment.StoredExpressions); result.Error != nil {
				c.faults = append(c.faults, result.Error)
			}
		}
		c.compiler = composited
	}

	c.setConditions(spec.MatchConditions)
	messages := make([]plugincel.ExpressionAccessor, len(spec.Validations))
	for i, v := range spec.Validations {
		if v.MessageExpression != "" {
			messages[i] = &validating.MessageExpressionCondition{MessageExpression: v.MessageExpression}
		}
		c.readsNamespace = c.readsNamespace || c.mentions(v.Expression+" "+v.MessageExpression, "namespaceObject")
		c.readsUser = append(c.readsUser, c.mentions(v.Expression, "userInfo") ||
			slices.ContainsFunc(spec.MatchConditions, func(m admissionv1.MatchCondition) bool { return c.mentions(m.Expression, "userInfo") }))
	}
	c.messages, c.annotations = c.compile(messages, false), c.compile(nil, true)
	c.setValidations(spec.Validations)
	return c
}

func (c *compiledPolicy) setConditions(conditions []admissionv1.MatchCondition) {
	c.conditions = matchconditions.NewMatcher(c.compile(conditionsOf(conditions), true), c.source.Spec.FailurePolicy, "policy", "validate", c.source.Name)
}

func (c *compiledPolicy) setValidations(validations []admissionv1.Validation) {
	var conditions []plugincel.ExpressionAccessor
	for _, v := range validations {
		conditions = append(conditions, &validating.ValidationCondition{Expression: v.Expression, Message: v.Message, Reason: v.Reason})
	}
	c.validations = c.compile(conditions, true)
}

func (c *compiledPolicy) validator() validating.Validator {
	return validating.NewValidator(c.validations, c.conditions, c.annotations, c.messages, c.source.Spec.FailurePolicy, c.err)
}

func (c *compiledPolicy) declarations(authorizer bool) plugincel.OptionalVariableDeclarations {
	return plugincel.OptionalVariableDeclarations{HasParams: c.source.Spec.ParamKind != nil, HasAuthorizer: authorizer}
}

func (c *compiledPolicy) compile(expressions []plugincel.ExpressionAccessor, authorizer bool) plugincel.ConditionEvaluator {
	evaluator := c.compiler.CompileCondition(expressions, c.declarations(authorizer), environment.StoredExpressions)
	c.faults = slices.Concat(c.faults, evaluator.CompilationErrors())
	return evaluator
}

var variableReference = regexp.MustCompile(`\bvariables\s*\.\s*(\w+)`)

// mentions reports whether word is in the expression, or in a variable that it uses.
func (c *compiledPolicy) mentions(expression, word string) bool {
	tainted := map[string]bool{}
	has := func(expression string) bool {
		return strings.Contains(expression, word) ||
			slices.ContainsFunc(variableReference.FindAllStringSubmatch(expression, -1), func(m []string) bool { return tainted[m[1]] })
	}
	// A variable can use only those before it.
	for _, v := range c.source.Spec.Variables {
		tainted[v.Name] = has(v.Expression)
	}
	return has(expression)
}

func conditionsOf(conditions []admissionv1.MatchCondition) []plugincel.ExpressionAccessor {
	var accessors []plugincel.ExpressionAccessor
	for _, condition := range conditions {
		accessors = append(accessors, &matchconditions.MatchCondition{Name: condition.Name, Expression: condition.Expression})
	}
	return accessors
}
