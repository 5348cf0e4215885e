// Runs the public static methods of each class named *Tests. It needs no package but ours.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using Pathbake;

internal static class Runner
{
    private static int Main(string[] words)
    {
        if (words.Contains("example"))
        {
            Bridge.Cross();
            return 0;
        }
        if (words.Contains("structs"))
        {
            AssertStructsInC();
            return 0;
        }
        int failed = 0;
        foreach (MethodInfo test in typeof(Runner).Assembly.GetTypes()
                     .Where(type => type.Name.EndsWith("Tests"))
                     .SelectMany(type =>
                         type.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok {test.Name}");
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                failed = 1;
            }
        }
        return failed;
    }

    // Prints C that compiles only if the header's structs are as the C# takes them to be.
    private static void AssertStructsInC()
    {
        var structs = typeof(Table).Assembly.GetTypes().Where(type => type.Name.StartsWith("pb_"))
            .ToDictionary(type => type.Name);
        (structs["pb_answer"], structs["pb_query"]) = (typeof(Answer), typeof(Query));
        (structs["pb_edit"], structs["pb_cursor"]) = (typeof(Edit), typeof(PathCursor));
        foreach (var (name, type) in structs)
        {
            if (name != "pb_layout" && name != "pb_live_options") // these may grow
                Console.WriteLine($"SIZE({name}, {Marshal.SizeOf(type)});");
            foreach (FieldInfo field in type.GetFields().Where(field => field.Name != "reserved"))
                Console.WriteLine($"OFFSET({name}, {field.Name.ToLowerInvariant()}, " +
                                  $"{Marshal.OffsetOf(type, field.Name)});");
        }
    }
}

internal static class Assert
{
    public static void True(bool condition, string what = "it is false")
    {
        if (!condition)
            throw new Exception(what);
    }

    public static void Equal<T>(T actual, T expected) =>
        True(EqualityComparer<T>.Default.Equals(actual, expected), $"{actual}, not {expected}");

    public static void Near(double actual, double expected) =>
        True(actual == expected || Math.Abs(actual - expected) < 1e-4, $"{actual}, not {expected}");

    public static void Sites(ReadOnlySpan<int> actual, params int[] expected) =>
        Equal(string.Join(" ", actual.ToArray()), string.Join(" ", expected));

    public static T Throws<T>(string message, Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            True(error.Message.Contains(message), $"\"{error.Message}\" lacks \"{message}\"");
            return error;
        }
        throw new Exception($"no {typeof(T).Name} was thrown");
    }

    public static void Fails(Status status, string message, Action action) =>
        Equal(Throws<PathbakeException>(message, action).Status, status);
}
