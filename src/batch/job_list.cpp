#include "batch/job_list.h"

#include <map>
#include <set>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "front/common/preprocessor/encoding.h"
#include "platform/files.h"
#include "support/spelling.h"

namespace sheen::batch {
namespace {

using Json = nlohmann::ordered_json;

constexpr int list_version = 1;
constexpr size_t max_tasks = 1'000'000;

/// A value of the list, with the way to it.
class Node {
public:
    Node(const Json& json, std::string path) : value(json), path_(std::move(path)) {}

    const Json& value;

    [[noreturn]] void reject(std::string_view fault) const {
        throw std::invalid_argument(format_text("{} {}", path_.empty() ? "the job list" : path_, fault));
    }

    void expect_object(std::initializer_list<std::string_view> keys) const {
        for (const auto& [key, member] : members()) {
            if (std::ranges::find(keys, key) == keys.end()) {
                SpellingGuess guess(key);
                std::ranges::for_each(keys, [&](std::string_view known) { guess.consider(known); });
                reject(format_text("has the unknown key '{}'{}", key, guess.hint()));
            }
        }
    }

    std::vector<std::pair<std::string, Node>> members() const {
        if (!value.is_object()) {
            reject("must be an object");
        }
        std::vector<std::pair<std::string, Node>> all;
        for (const auto& member : value.items()) {
            all.emplace_back(member.key(), (*this)[member.key()]);
        }
        return all;
    }

    Node operator[](const std::string& key) const {
        if (!value.contains(key)) {
            reject(format_text("needs the key '{}'", key));
        }
        return {value[key], path_.empty() ? key : format_text("{}.{}", path_, key)};
    }

    /// Anything but a list stands for a list of itself.
    std::vector<Node> elements() const {
        std::vector<Node> all;
        for (size_t index = 0; value.is_array() && index < value.size(); ++index) {
            all.emplace_back(value[index], format_text("{}[{}]", path_, index));
        }
        return value.is_array() ? all : std::vector{*this};
    }

    std::vector<Node> elements_if_any(const std::string& key) const {
        return value.contains(key) ? (*this)[key].elements() : std::vector<Node>();
    }

    std::string text() const {
        if (!value.is_string()) {
            reject("must be a string");
        }
        return value.get<std::string>();
    }

private:
    std::string path_;
};

/// Nothing leaves a macro undefined.
using MacroValue = std::optional<std::string>;

MacroValue read_value(const Node& node) {
    if (node.value.is_structured()) {
        node.reject("must be a string, a number, true, false or null");
    }
    if (node.value.is_null()) {
        return std::nullopt;
    }
    if (node.value.is_boolean()) {
        return node.value.get<bool>() ? "1" : "0";
    }
    return node.value.is_string() ? node.text() : node.value.dump();
}

/// A macro and the values that it takes in turn.
struct Axis {
    std::string name;
    std::vector<MacroValue> values;
};

Axis read_axis(const std::string& name, const Node& values) {
    Axis axis{name};
    std::ranges::transform(values.elements(), std::back_inserter(axis.values), read_value);
    if (axis.values.empty()) {
        values.reject("must have at least one value");
    }
    return axis;
}

/// One value of each axis.
using Combination = std::map<std::string, MacroValue>;

/// It excludes the combinations in which each of its macros has one of its values.
using Exclusion = std::vector<Axis>;

/// A name or a value that no combination has is taken for a slip.
Exclusion read_exclusion(const Node& pattern, std::span<const Axis> axes) {
    Exclusion exclusion;
    for (const auto& [name, values] : pattern.members()) {
        const auto axis = std::ranges::find(axes, name, &Axis::name);
        if (axis == axes.end()) {
            values.reject("is not among the job's defines");
        }
        for (const Node& value : values.elements()) {
            if (std::ranges::count(axis->values, read_value(value)) == 0) {
                value.reject(format_text("is not among the values of {}", name));
            }
        }
        exclusion.push_back(read_axis(name, values));
    }
    if (exclusion.empty()) {
        pattern.reject("must name at least one define");
    }
    return exclusion;
}

bool excludes(const Exclusion& exclusion, const Combination& combination) {
    return std::ranges::all_of(
        exclusion, [&](const Axis& axis) { return std::ranges::count(axis.values, combination.at(axis.name)) > 0; });
}

Combination combination_at(std::span<const Axis> axes, size_t permutation) {
    Combination combination;
    for (const Axis& axis : axes) {
        combination[axis.name] = axis.values[permutation % axis.values.size()];
        permutation /= axis.values.size();
    }
    return combination;
}

using Placeholders = std::map<std::string, std::string, std::less<>>;

/// Braces that hold no known name are an error in a path, but may be part of a macro's body in a flag.
std::string fill_in(const Node& pattern, const Placeholders& placeholders, bool is_path) {
    std::string text = pattern.text();
    for (size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open)) {
        const std::string name = text.substr(open + 1, text.find('}', open) - open - 1);
        const auto found = placeholders.find(name);
        if (found != placeholders.end()) {
            text.replace(open, name.size() + 2, found->second);
        } else if (is_path) {
            pattern.reject(format_text("has '{{{}}}', which is neither a define nor name, stem or folder", name));
        }
        open += found != placeholders.end() ? found->second.size() : 1;
    }
    return text;
}

std::string with_slashes(std::string path) {
    std::ranges::replace(path, '\\', '/');
    return path;
}

flags::Tool read_tool(const Node& job) {
    const std::string name = job.value.contains("tool") ? job["tool"].text() : "glslc";
    const std::map<std::string, flags::Tool> tools = {{"glslc", flags::Tool::Glslc},
                                                      {"glslang", flags::Tool::Glslang},
                                                      {"dxc", flags::Tool::Dxc},
                                                      {"fxc", flags::Tool::Fxc},
                                                      {"spirv-opt", flags::Tool::SpirvOpt}};
    if (!tools.contains(name)) {
        job["tool"].reject("must be glslc, glslang, dxc, fxc or spirv-opt");
    }
    return tools.at(name);
}

class ListReader {
public:
    std::vector<Task> read(const Node& list) {
        if (list.value.is_object() && list["version"].value != list_version) {
            list["version"].reject(
                format_text("is {}, but this sheen reads version {}", list["version"].value.dump(), list_version));
        }
        list.expect_object({"version", "flags", "jobs"});
        for (const Node& job : list["jobs"].elements()) {
            read_job(job, list.elements_if_any("flags"));
        }
        return std::move(tasks_);
    }

private:
    void read_job(const Node& job, std::vector<Node> flags) {
        job.expect_object({"tool", "inputs", "flags", "defines", "exclude", "output"});
        for (const Node& flag : job.elements_if_any("flags")) {
            flags.push_back(flag);
        }

        std::vector<Axis> axes;
        size_t permutations = 1;
        if (job.value.contains("defines")) {
            for (const auto& [name, values] : job["defines"].members()) {
                permutations =
                    std::min(permutations * axes.emplace_back(read_axis(name, values)).values.size(), max_tasks + 1);
            }
        }

        std::vector<Exclusion> exclusions;
        for (const Node& pattern : job.elements_if_any("exclude")) {
            exclusions.push_back(read_exclusion(pattern, axes));
        }

        for (const Node& input : job["inputs"].elements()) {
            if (tasks_.size() + permutations > max_tasks) {
                job.reject(format_text("takes the list past {} compilations", max_tasks));
            }
            for (size_t permutation = 0; permutation < permutations; ++permutation) {
                const Combination combination = combination_at(axes, permutation);
                const auto excludes_it = [&](const Exclusion& each) { return excludes(each, combination); };
                if (std::ranges::none_of(exclusions, excludes_it)) {
                    add_task(job, with_slashes(input.text()), flags, axes, combination);
                }
            }
        }
    }

    void add_task(const Node& job, const std::string& input, std::span<const Node> flags, std::span<const Axis> axes,
                  const Combination& combination) {
        const std::string_view name = platform::name_of(input);
        const size_t dot = name.rfind('.');
        const std::string_view folder = platform::folder_of(input);
        const size_t folder_size = folder.size() > 1 && folder.ends_with('/') ? folder.size() - 1 : folder.size();
        Placeholders placeholders = {{"name", std::string(name)},
                                     {"stem", std::string(name.substr(0, dot != 0 ? dot : name.size()))},
                                     {"folder", std::string(folder.empty() ? "." : folder.substr(0, folder_size))}};
        std::vector<std::string> definitions;
        for (const Axis& axis : axes) {
            const MacroValue& value = combination.at(axis.name);
            placeholders[axis.name] = value.value_or("");
            if (value) {
                definitions.push_back(format_text("-D{}={}", axis.name, *value));
            }
        }

        Task task{read_tool(job), input, with_slashes(fill_in(job["output"], placeholders, true))};
        if (task.output.empty() || task.output == flags::standard_stream) {
            job["output"].reject("must name a file");
        }
        if (!outputs_.insert(platform::normal_path(task.output)).second) {
            job["output"].reject(format_text("gives '{}' a second time", task.output));
        }
        for (const Node& flag : flags) {
            task.flags.push_back(fill_in(flag, placeholders, false));
        }
        task.flags.insert(task.flags.end(), definitions.begin(), definitions.end());
        task.flags.insert(task.flags.end(), {flags::output_flag_of(task.tool), task.output});
        tasks_.push_back(std::move(task));
    }

    std::vector<Task> tasks_;
    std::set<std::string> outputs_;
};

}  // namespace

flags::Invocation Task::read_flags() const {
    std::vector<const char*> words;
    std::ranges::transform(flags, std::back_inserter(words), [](const std::string& flag) { return flag.c_str(); });
    return flags::read_flags_for(input, tool, std::move(words));
}

JobList read_job_list(const std::string& name, std::string bytes) {
    const std::string text = front::pp::decode_source(std::move(bytes));
    try {
        constexpr int max_depth = 16;
        const auto check_depth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
            return depth <= max_depth ? true : throw std::invalid_argument("the job list is nested too deeply");
        };
        const Json list = Json::parse(text, check_depth, /*allow_exceptions=*/true, /*ignore_comments=*/true);
        return {ListReader().read({list, ""})};
    } catch (const Json::parse_error& fault) {
        Sources sources;
        const SourceLoc loc = sources.add(name, text).loc_at(std::min(fault.byte - 1, text.size()));
        const std::string_view what = fault.what();
        return {.error = format_text("{}:{}: error: {}", name, sources.position_of(loc).line,
                                     what.substr(what.find(": ") + 2))};
    } catch (const std::exception& fault) {
        return {.error = format_text("{}: error: {}", name, fault.what())};
    }
}

}  // namespace sheen::batch
