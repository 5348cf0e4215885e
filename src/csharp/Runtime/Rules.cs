#nullable enable
using System;

namespace Pathbake
{
    /// <summary>The steps that an agent can take on a grid.</summary>
    public enum Moves
    {
        /// <summary>Straight and diagonal.</summary>
        Eight,
        /// <summary>Straight only.</summary>
        Four,
        /// <summary>Hexes, with the odd rows shifted right.</summary>
        HexOddR,
        /// <summary>Hexes, with the even rows shifted right.</summary>
        HexEvenR,
        /// <summary>Hexes, with the odd columns shifted down.</summary>
        HexOddQ,
        /// <summary>Hexes, with the even columns shifted down.</summary>
        HexEvenQ,
    }

    /// <summary>When a diagonal step may cut a corner.</summary>
    public enum Corners
    {
        /// <summary>Both side cells must be open.</summary>
        Never,
        /// <summary>At least one must be.</summary>
        One,
        /// <summary>Neither need be.</summary>
        Always,
    }

    /// <summary>What a step's length is multiplied by.</summary>
    public enum StepCost
    {
        /// <summary>The mean of both cells' costs.</summary>
        Mean,
        /// <summary>The entered cell's cost.</summary>
        Enter,
        /// <summary>As the mean, but a diagonal takes the open cells of its whole square.</summary>
        Mean4,
    }

    /// <summary>The rules of movement, for a live map that is made without a table.</summary>
    public sealed class Rules
    {
        /// <summary>Eight by default.</summary>
        public Moves Moves { get; set; }

        /// <summary>Never cut by default.</summary>
        public Corners Corners { get; set; }

        /// <summary>The mean by default.</summary>
        public StepCost StepCost { get; set; }

        /// <summary>The agent covers this many cells each way, from its top left cell.</summary>
        public int AgentSize { get; set; } = 1;

        /// <summary>A diagonal step's length.</summary>
        public double Diagonal { get; set; } = Math.Sqrt(2);

        /// <summary>A cell's height over its width.</summary>
        public double Aspect { get; set; } = 1;

        internal void CopyTo(ref pb_rules rules)
        {
            if (AgentSize < 1)
                throw new ArgumentException($"AgentSize is {AgentSize}, and must be 1 or more");
            (rules.moves, rules.corners, rules.step_cost) = (Moves, Corners, StepCost);
            (rules.agent_size, rules.diagonal, rules.aspect) = ((uint)AgentSize, Diagonal, Aspect);
        }
    }
}
